//! A folder of check50's checks, with a solution in it.

use super::course::{Course, Criterion, beneath, literal};
use crate::languages::framework_named;
use crate::languages::paths::{file_name, folder};
use crate::model::{AuthorError, Error, Files};
use crate::text;

const CHECK_SECONDS: u32 = 60;

pub fn read(files: &Files, read_sibling: &dyn Fn(&str) -> Files) -> Result<Option<Course>, Error> {
    let framework = framework_named("check50");
    let configs = files.iter().filter(|(path, _)| framework.companions.contains(&file_name(path)));
    let Some((path, saved)) = configs.min_by_key(|(path, _)| path.len()) else { return Ok(None) };
    // lib50's own tags, such as `!require`, are passed over.
    let config = &text::yaml_as_json(&text::decode(saved)).unwrap_or_default()["check50"];
    let mut checks = beneath(files, folder(path));
    let main = match &config["checks"] {
        simple if simple.is_object() => file_name(path),
        named => named.as_str().unwrap_or("__init__.py"),
    };
    if !checks.contains_key(main) {
        return Ok(None);
    }
    let mut course = Course { seconds: CHECK_SECONDS, ..Course::default() };
    course.files.extend(
        checks.extract_if(.., |own, _| own.starts_with("solution/") || own.starts_with("starter/")),
    );
    course.add("solution", &beneath(files, "solution/"));
    if !course.files.keys().any(|own| own.starts_with("solution/")) {
        let error = AuthorError::new("there are checks for check50, but no solution");
        return Err(error.help("put a right solution in a folder named `solution`").into());
    }
    let dependencies = config["dependencies"].as_array().into_iter().flatten();
    course.requirements = dependencies.filter_map(|it| it.as_str().map(String::from)).collect();
    let is_support = |own: &String| own != main && own != file_name(path);
    let mut support = Vec::from_iter(checks.keys().any(is_support).then(|| "checks".to_owned()));
    // Checks may be imported from the folder of another problem.
    let code = text::decode(&checks[main]);
    let imported =
        code.split("import_checks(").skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1));
    for name in
        imported.filter_map(|path| path.strip_prefix("../")).filter(|it| !it.contains(['/', '.']))
    {
        for (own, saved) in read_sibling(name) {
            if own.ends_with(".py") || framework.companions.contains(&&*own) {
                support.push(literal(&format!("{name}/{own}")));
                course.files.insert(format!("{name}/{own}"), saved);
            }
        }
    }
    course.files.extend(checks.into_iter().map(|(own, saved)| (format!("checks/{own}"), saved)));
    let tests = vec![
        ("files", vec![format!("checks/{}", literal(main))]),
        ("framework", vec![framework.name.to_owned()]),
        ("support", support),
    ];
    course.criteria.push(Criterion { name: "Checks".to_owned(), points: 100.0, tests });
    Ok(Some(course))
}
