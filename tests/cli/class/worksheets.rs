//! Moodle's worksheet in several languages and layouts: times, overrides and extensions.

use super::{Course, RIGHT, assert_says};

const LATE: &str = "--due '2026-03-02 23:59 Europe/Berlin' --late-penalty 10";

/// The titles, the identifier's word, a status, an extension's label, "yes", and a date in March.
struct Language(&'static str, &'static str, &'static str, &'static str, &'static str, &'static str);

const LANGUAGES: [Language; 5] = [
    Language(
        "Identifier,Full name,Email address,Status,Allow submissions from,Due date,Cut-off date,Grade,\
         Maximum grade,Grade can be changed,Last modified (submission),Online text,Last modified (grade)",
        "Participant ",
        "Submitted for grading",
        "Extension granted until: ",
        "Yes",
        "Monday, DAY March 2026, TIME",
    ),
    Language(
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Abgabebeginn,Fälligkeitsdatum,Letzte Abgabe,Bewertung,\
         Bestwertung,Änderbar,Zuletzt geändert (Abgabe),Texteingabe,Zuletzt geändert (Bewertung)",
        "Teilnehmer/in",
        "Zur Bewertung abgegeben",
        "Verlängert bis: ",
        "Ja",
        "Montag, DAY. März 2026, TIME",
    ),
    Language(
        "Identificativo,Nome completo,Posta,Stato,Inizio,Termine,Limite,Valutazione,Valutazione massima,\
         Modificabile,Ultima modifica (consegna),Testo,Ultima modifica (valutazione)",
        "Partecipante",
        "Consegnato",
        "Proroga fino a ",
        "Sì",
        "lunedì, DAY marzo 2026, TIME",
    ),
    Language(
        "Tunniste,Koko nimi,Sähköposti,Tilanne,Alkaa,Määräaika,Päättyy,Arviointi,Enintään,Muutettavissa,\
         Muokattu (palautus),Teksti,Muokattu (arviointi)",
        "Osallistuja ",
        "Lähetetty arvioitavaksi",
        "Lisäaikaa: ",
        "Kyllä",
        "maanantaina DAY. maaliskuuta 2026, TIME",
    ),
    Language(
        "识别码,全名,电子邮件,状态,开始,到期,截止,成绩,最高分,可以更改,最后修改（作业）,在线文本,最后修改（成绩）",
        "参与者",
        "已提交",
        "延期至：",
        "是",
        "2026年03月DAY日 星期一 TIME",
    ),
];

fn course() -> Course {
    let course = Course::new();
    for (name, id) in [("Jo Doe", 1), ("Al Roe", 2), ("Ed Poe", 3), ("Bo Loe", 4)] {
        course.write(&format!("class/{name}_{id}_assignsubmission_file/a.sh"), RIGHT);
    }
    course
}

/// All submit on the 5th. Al has an extension to the 4th, Ed an override to the 6th, Bo to the 1st.
fn worksheet(language: &Language, has_overrides: bool) -> String {
    let Language(titles, participant, status, label, yes, date) = language;
    let date = |day: &str, time| date.replace("DAY", day).replace("TIME", time);
    let mut rows = vec![titles.split(',').map(str::to_owned).collect::<Vec<_>>()];
    for (id, name, due) in
        [(1, "Jo Doe", "2"), (2, "Al Roe", "2"), (3, "Ed Poe", "6"), (4, "Bo Loe", "1")]
    {
        let extension =
            if id == 2 { format!(" - {label}{}", date("4", "23:59")) } else { String::new() };
        let (status, due) = (format!("{status}{extension} -  - "), date(due, "23:59"));
        let (identifier, email) = (format!("{participant}{id}"), format!("s{id}@example.edu"));
        let (submitted, graded) = (date("5", "08:15"), date("20", "10:00"));
        let cells = [
            &*identifier,
            name,
            &email,
            &status,
            "",
            &due,
            "",
            "",
            "20,00",
            yes,
            &submitted,
            "",
            &graded,
        ];
        rows.push(cells.map(str::to_owned).into());
    }
    let line = |mut row: Vec<String>| {
        if !has_overrides {
            row.drain(4..7);
        }
        format!("\"{}\"\n", row.join("\",\""))
    };
    rows.into_iter().map(line).collect()
}

#[test]
fn times_overrides_and_extensions_are_honoured_in_any_language() {
    let course = course();
    for language in &LANGUAGES {
        for (has_overrides, scores) in
            [(true, "1=70 2=90 3=100 4=60"), (false, "1=70 2=90 3=70 4=70")]
        {
            course.write("ws.csv", worksheet(language, has_overrides));
            for flag in ["--times", "--gradebook"] {
                course.grade(&format!("{LATE} {flag} ws.csv")).exits(0);
                assert_eq!(course.scores(), scores, "{flag} with {}", language.1);
            }
            assert_says(&course.read("results/gradebook.csv"), "\"18\",\"20,00\"");
            assert!(course.grades().values().all(|row| row["review"].is_empty()));
        }
    }
}

#[test]
fn a_worksheets_deadlines_count_beside_a_times_file_and_a_later_due_date() {
    let course = course();
    course.write("ws.csv", worksheet(&LANGUAGES[0], true));
    course.write("t.csv", "student,submitted\n2,2026-03-04 10:00\n");
    let said = course.grade(&format!("{LATE} --gradebook ws.csv --times t.csv")).exits(0).stdout;
    assert_eq!(course.scores(), "1=70 2=100 3=100 4=60");
    assert_says(&said, "download the worksheet again");
    course.grade(&format!("{LATE} --extensions ws.csv --times t.csv")).exits(0);
    assert_eq!(course.grades()["2"]["score"], "100");
    course.grade(&format!("{} --gradebook ws.csv", LATE.replace("03-02", "03-03"))).exits(0);
    assert_eq!(course.scores(), "1=80 2=90 3=100 4=80");
}

#[test]
fn an_unreadable_extension_is_refused_and_an_unusual_status_is_flagged() {
    let course = course();
    let finnish = worksheet(&LANGUAGES[3], false);
    course.write("ws.csv", finnish.replace("4. maaliskuuta", "4. kevätkuuta"));
    assert_says(&course.grade(&format!("{LATE} --times ws.csv")).exits(2).stderr, "ws.csv:3");
    course.write("ws.csv", finnish.replacen("Lähetetty arvioitavaksi", "Luonnos", 1));
    course.grade(&format!("{LATE} --times ws.csv")).exits(0);
    assert_says(&course.grades()["1"]["notes"], "Luonnos");
}

#[test]
fn an_unreadable_override_is_refused() {
    let course = course();
    let german = worksheet(&LANGUAGES[1], true);
    course.write("ws.csv", german.replace("Montag, 6. März 2026, 23:59", "46087,99"));
    assert_says(&course.grade(&format!("{LATE} --times ws.csv")).exits(2).stderr, "ws.csv:4");
}

#[test]
fn another_assignments_worksheet_is_refused() {
    let course = course();
    course
        .write("ws.csv", worksheet(&LANGUAGES[0], false).replace("Participant ", "Participant 9"));
    for flags in ["--times ws.csv", "--gradebook ws.csv", "--gradebook ws.csv --roster ws.csv"] {
        assert_says(
            &course.grade(&format!("{LATE} {flags}")).exits(2).stderr,
            "another assignment",
        );
    }
}

#[test]
fn ids_with_a_common_prefix_do_not_make_a_worksheet() {
    let course = Course::with(&[("s1001/a.sh", RIGHT)]);
    course
        .write("t.csv", "student,name,score,max,ok,submitted\ns1001,Jo,,20,Yes,2026-03-03 10:00\n");
    course.grade(&format!("{LATE} --times t.csv")).exits(0);
    assert_eq!(course.scores(), "s1001=90");
}
