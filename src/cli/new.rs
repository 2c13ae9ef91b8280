//! `whymark new`: start an assignment of your own.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Exit, RunFlags, console};
use crate::model::{AuthorError, Error};
use crate::spec::{self, SPEC_FILE, Spec};
use crate::{authoring, disk, text};

const EXAMPLES: &str = "\
Examples:
  whymark new largest                        a small working assignment to edit
  whymark new my-cave --from cave            a copy with a secret seed and hidden cases
  whymark new deque --from old-deque         a folder with a solution and its tests
  whymark new ps1 --from source/ps1          an assignment of nbgrader, otter, OK or check50
  whymark new wish --from old-wish           files such as 1.run and 1.out, or a GitHub Classroom repository
  whymark new hello --from hello.kpp         an ICPC or Kattis problem package";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to make; it must be new or empty
    dir: PathBuf,
    /// A bundled assignment, a spec, a folder of tests, or a problem package (a folder, .kpp or .zip)
    #[arg(long, value_name = "SPEC_OR_PACKAGE")]
    from: Option<String>,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let dir = &args.dir;
    let is_free = match fs::read_dir(dir) {
        // A repository that was just made for the assignment is empty enough.
        Ok(mut entries) => {
            entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
        }
        Err(_) => !dir.exists(),
    };
    if !is_free {
        let error = AuthorError::new(format!(
            "{} is there already, and is not an empty folder",
            dir.display()
        ));
        return Err(error.help("nothing was changed; name a new folder").into());
    }
    let absolute = std::path::absolute(dir).unwrap_or_default();
    let name = absolute.file_name().map_or("assignment".into(), |name| name.to_string_lossy());

    let spinner = console::spinner("Preparing");
    let draft = match &args.from {
        None => authoring::template(&name)?,
        Some(from) if is_foreign(from) => {
            authoring::from_folder(Path::new(from), &name, RunFlags::default().options(Vec::new()))?
        }
        Some(from) => authoring::editable_copy(&Spec::load(from)?)?,
    };
    drop(spinner);
    disk::write_all(dir, &draft.files)?;

    draft.notes.iter().for_each(|note| console::say(&format!("Note: {note}")));
    // Without its ./ a folder called cave would be taken for the bundled spec.
    let shown = dir.to_string_lossy();
    let argument = if spec::bundled().contains_key(&*shown) {
        format!("./{shown}")
    } else {
        text::quoted(&shown)
    };
    let (spec, others) = (dir.join(SPEC_FILE), text::count(draft.files.len() - 1, "other file"));
    console::print(&text::visible(&format!(
        "Wrote {} and {others}.\nNext: whymark verify {argument}\n",
        spec.display()
    )))?;
    Ok(Exit::Success)
}

/// Whether it is a path, but not that of a spec.
fn is_foreign(from: &str) -> bool {
    let path = Path::new(from);
    let is_spec = if path.is_dir() {
        path.join(SPEC_FILE).exists()
    } else {
        path.extension().is_some_and(|end| end == "toml")
    };
    path.exists() && !is_spec && !spec::bundled().contains_key(from)
}
