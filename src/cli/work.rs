//! Finding the spec and the submission that `check` and `hunt` are to look at.

use std::path::{Path, PathBuf};

use super::{RunFlags, console};
use crate::model::{AuthorError, Bytes, Error};
use crate::pipeline::Pipeline;
use crate::spec::{KIT_FOLDER, SPEC_FILE, Spec};
use crate::submission::{self, LoadError, Submission};
use crate::syntax;
use crate::text::quoted;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A bundled assignment, a spec file, or a folder with a whymark.toml [default: the whymark.toml here or above]
    spec: Option<String>,
    /// The submission: a folder, a file or an archive [default: .]
    path: Option<PathBuf>,
}

pub struct Target {
    pub spec: Spec,
    pub path: PathBuf,
    /// The arguments that name this work again, quoted for a shell.
    pub arguments: String,
}

impl Target {
    pub fn find(args: Args) -> Result<Target, AuthorError> {
        let Some(named) = args.spec else {
            let folder = folder_with_spec()?;
            let spec = Spec::load(&folder.join(SPEC_FILE).to_string_lossy())?;
            // In a student kit the whole kit is the work, from whichever folder it is checked.
            let has_program = || {
                submission::load(Path::new(".")).is_ok_and(|here| {
                    spec.rubrics().any(|rubric| rubric.can_build(&here.files, &spec.build))
                })
            };
            let is_here =
                folder == Path::new(".") || (!folder.join(KIT_FOLDER).is_dir() && has_program());
            return Ok(Target {
                spec,
                path: if is_here { ".".into() } else { folder },
                arguments: String::new(),
            });
        };
        if syntax::is_source(&named) || named.ends_with(".zip") {
            let in_kit = folder_with_spec().is_ok();
            let example = if in_kit {
                "whymark check".to_owned()
            } else {
                format!("whymark check cave {}", quoted(&named))
            };
            return Err(AuthorError::new(format!(
                "{named} is a submission, but the assignment comes first"
            ))
            .help(format!("try `{example}`; `whymark list` shows the bundled assignments")));
        }
        let spec = Spec::load(&named)?;
        let path = args.path.unwrap_or_else(|| ".".into());
        if !path.exists() {
            return Err(AuthorError::new(format!("there is nothing at {}", path.display()))
                .help("name the folder, the file or the archive that holds the submission"));
        }
        if spec.path.is_none() && path.join(KIT_FOLDER).is_dir() {
            console::warn(&format!(
                "this uses the bundled {named}; for the starter repository's own assignment, run the command there without `{named}` or a path"
            ));
        }
        let arguments = format!(" {} {}", quoted(&named), quoted(&path.to_string_lossy()));
        Ok(Target { spec, path, arguments })
    }

    pub fn pipeline(&self, flags: &RunFlags) -> Result<Pipeline<'_>, Error> {
        let pipeline = Pipeline::new(&self.spec, flags.options(Vec::new()))?;
        pipeline.weakness().iter().for_each(|weakness| console::warn(weakness));
        Ok(pipeline)
    }

    /// Where the spec lies within the submission, its files are no part of the work.
    pub fn submission(&self) -> Result<Submission, LoadError> {
        let mut submission = submission::load(&self.path)?;
        let real = |path: &Path| path.canonicalize().ok();
        let (Some(folder), Some(top)) = (self.spec.folder().and_then(real), real(&self.path))
        else {
            return Ok(submission);
        };
        if let Ok(within) = folder.strip_prefix(top) {
            // A name lacks the folders that only wrap the submission.
            let is_owned = |name: &str, contents: &Bytes| {
                let mut places =
                    within.ancestors().filter_map(|wrapper| within.strip_prefix(wrapper).ok());
                places.any(|place| {
                    let path = Path::new(name).strip_prefix(place).ok().and_then(Path::to_str);
                    path.is_some_and(|path| {
                        path == SPEC_FILE || self.spec.files.get(path) == Some(contents)
                    })
                })
            };
            submission.files.retain(|name, contents| !is_owned(name, contents));
        }
        Ok(submission)
    }
}

/// `.`, or as many `..` as it takes.
fn folder_with_spec() -> Result<PathBuf, AuthorError> {
    let here = std::env::current_dir().unwrap_or_default();
    match here.ancestors().position(|folder| folder.join(SPEC_FILE).is_file()) {
        Some(0) => Ok(".".into()),
        Some(levels) => Ok(std::iter::repeat_n("..", levels).collect()),
        None => Err(AuthorError::new(format!("there is no {SPEC_FILE} in this folder or above it"))
            .help("name the assignment, as in `whymark check cave .`; `whymark list` shows the bundled ones")),
    }
}
