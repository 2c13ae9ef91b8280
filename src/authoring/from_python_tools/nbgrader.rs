//! One assignment of an nbgrader course: a criterion for each cell that has points.

use itertools::Itertools;

use super::course::{Course, Criterion, beneath, is_courses, literal};
use crate::languages::paths::folder;
use crate::model::{AuthorError, Error, Files};
use crate::syntax::notebook::nbgrader::{self, Role};
use crate::syntax::notebook::{self, Notebook};
use crate::text;

const CELL_SECONDS: u32 = 30;

pub fn read(files: &Files) -> Result<Option<Course>, Error> {
    let has_points = |notebook: &Notebook| {
        notebook.cells.iter().any(|cell| [Role::Test, Role::Manual].contains(&nbgrader::role(cell)))
    };
    let saved = files.iter().filter(|(path, _)| notebook::stem(path).is_some() && is_courses(path));
    let sources = saved.filter_map(|(path, saved)| Some((path, Notebook::read(saved).ok()?)));
    let mut sources = sources.filter(|(_, notebook)| has_points(notebook)).collect_vec();
    let root = match sources.iter().map(|(path, _)| folder(path)).unique().collect_vec()[..] {
        [] => return Ok(None),
        [root] => root,
        ref several => {
            let message = format!("there are several assignments: {}", text::some_of(several, 5));
            return Err(AuthorError::new(message).help("name the folder of one").into());
        }
    };
    let mut own = beneath(files, root);
    let mut course = Course { seconds: CELL_SECONDS, ..Course::default() };
    course.leave_out_copies(&mut own);
    sources.retain(|(path, _)| own.contains_key(&path[root.len()..]));
    course.add("solution", &own);
    let support = course.add_given(own);
    for (path, notebook) in &sources {
        let name = &path[root.len()..];
        for cell in &notebook.cells {
            let id = nbgrader::id(cell);
            let hidden = nbgrader::has_hidden_tests(cell).then(|| literal(id) + " (hidden tests)");
            let tests = match nbgrader::role(cell) {
                Role::Test => vec![
                    ("files", vec![format!("solution/{}", literal(name))]),
                    ("only", [literal(id)].into_iter().chain(hidden).collect()),
                    ("support", support.clone()),
                ],
                Role::Manual => Vec::new(),
                _ => continue,
            };
            let stem = notebook::stem(name).filter(|_| sources.len() > 1);
            let name = stem.into_iter().chain([id]).join(": ");
            course.criteria.push(Criterion { name, points: nbgrader::points(cell), tests });
        }
    }
    Ok(Some(course))
}
