//! Flags as they were typed, so that a results folder can remember them and `regrade` can parse
//! them again.

use std::ffi::OsString;
use std::marker::PhantomData;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueHint};

use crate::model::AuthorError;
use crate::results::GradeSettings;
use crate::text;

/// Accepts the flags of `T`, and keeps those that were given.
pub struct Typed<T> {
    pub settings: GradeSettings,
    flags: PhantomData<T>,
}

fn command<T: Args>() -> Command {
    T::augment_args(Command::new("whymark").no_binary_name(true))
}

impl<T: Args> Args for Typed<T> {
    fn augment_args(command: Command) -> Command {
        T::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::augment_args_for_update(command)
    }
}

impl<T: Args> FromArgMatches for Typed<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed = Typed { settings: GradeSettings::default(), flags: PhantomData };
        typed.update_from_arg_matches(matches).map(|()| typed)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let is_given = |arg: &&Arg| {
            matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        for arg in command::<T>().get_arguments().filter(is_given) {
            let name = arg.get_long().unwrap_or_default().to_owned();
            let mut values = matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
            let value =
                values.next().filter(|_| arg.get_action().takes_values()).unwrap_or_default();
            if arg.get_value_hint() == ValueHint::AnyPath {
                self.settings.paths.insert(name, PathBuf::from(value));
            } else {
                self.settings.flags.insert(name, value.to_string_lossy().into_owned());
            }
        }
        Ok(())
    }
}

/// The flags of `T` that `settings` has, each with its value if it takes one.
fn flags_of<T: Args>(settings: &GradeSettings) -> Vec<(String, Option<OsString>)> {
    let flag = |arg: &Arg| {
        let name = arg.get_long()?;
        let value = settings.paths.get(name).map(OsString::from);
        let value = value.or_else(|| settings.flags.get(name).map(OsString::from))?;
        Some((format!("--{name}"), arg.get_action().takes_values().then_some(value)))
    };
    command::<T>().get_arguments().filter_map(flag).collect()
}

pub fn parse<T: Args>(settings: &GradeSettings) -> Result<T, AuthorError> {
    let words = flags_of::<T>(settings).into_iter().map(|(flag, value)| {
        let mut word = OsString::from(flag);
        word.extend(value.into_iter().flat_map(|value| ["=".into(), value]));
        word
    });
    let matches = command::<T>().try_get_matches_from(words);
    matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| {
        let rendered = error.to_string();
        let cause = rendered.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        AuthorError::new(cause.split_whitespace().collect::<Vec<_>>().join(" "))
            .help("give that flag, or drop the one that needs it with --forget")
    })
}

/// The flags of `T` that `settings` has, quoted for a shell.
pub fn command_line<T: Args>(settings: &GradeSettings) -> String {
    let words = flags_of::<T>(settings).into_iter().flat_map(|(flag, value)| {
        [flag].into_iter().chain(value.map(|value| text::quoted(&value.to_string_lossy())))
    });
    words.collect::<Vec<_>>().join(" ")
}
