//! Notebooks: which code is taken from them, and when.

use itertools::Itertools;
use serde_json::json;

use super::folder;
use crate::submission::{LoadError, Submission, limits, load};
use crate::syntax::notebook::{Layout, code_of_cells};
use crate::text;

fn notebook(cells: &[&str]) -> String {
    let cell = |source: &&str| {
        let lines: Vec<&str> = source.split_inclusive('\n').collect();
        json!({"cell_type": "code", "source": lines, "outputs": [{"text": ["print('output')"]}]})
    };
    let mut cells: Vec<_> = cells.iter().map(cell).collect();
    cells.insert(0, json!({"cell_type": "markdown", "source": "print('prose')"}));
    json!({"cells": cells, "metadata": {"kernelspec": {"language": "python"}}}).to_string()
}

fn loaded(files: &[(&str, &str)]) -> Result<Submission, LoadError> {
    load(folder(files).path())
}

fn sources(submission: &Submission) -> Vec<&str> {
    submission.files.keys().map(String::as_str).filter(|path| !path.ends_with(".ipynb")).collect()
}

#[test]
fn magics_and_shell_lines_go_and_python_that_looks_like_them_stays() {
    let cells = [
        "%matplotlib inline\n!echo it's (open\nfiles = !ls\nlen?\npip install numpy",
        "if True:\n    !ls\n%time a = 1",
        "b = (7\n  % 4\n  != 2)  # why?\nc = 7 \\\n% 2\ns = '''\n!kept ' (\n'''\n!gone",
        "%%bash\nls",
        "%%time\nprint(a)",
        "  print(b)",
    ];
    let submission = loaded(&[("lab.ipynb", &notebook(&cells))]).unwrap();
    let script = text::decode(&submission.files["lab.py"]);
    let shown = Layout::of(&script).unwrap().lines.into_iter().filter(|line| line.number > 0);
    let typed = cells.join("\n").replace("%time a", "a").replace("  print(b)", "print(b)");
    assert_eq!(shown.map(|line| line.text).join("\n"), format!("print('prose')\n{typed}"));
    // Stored marks name a submission by the digest of this.
    insta::assert_snapshot!(code_of_cells(script.as_bytes()).unwrap(), @r"
    pass  # %matplotlib inline
    pass  # !echo it's (open
    pass  # files = !ls
    pass  # len?
    pass  # pip install numpy

    if True:
        pass  # !ls
    a = 1

    b = (7
      % 4
      != 2)  # why?
    c = 7 \
    % 2
    s = '''
    !kept ' (
    '''
    pass  # !gone

    print(a)

    print(b)
    ");
    assert!(submission.notes.is_empty());
}

#[test]
fn written_files_old_formats_and_large_outputs_are_read() {
    let colab = notebook(&[
        "%%writefile ../main.c\nint a;",
        "%%writefile -a main.c\nint b;",
        "!gcc main.c",
    ]);
    let submission = loaded(&[("lab.ipynb", &colab)]).unwrap();
    assert_eq!(sources(&submission), ["main.c"]);
    assert_eq!(&*submission.files["main.c"], b"int a;\nint b;\n");

    let old = json!({"worksheets": [{"cells": [{"cell_type": "code", "input": "import random"}]}]});
    assert_eq!(
        sources(&loaded(&[("random.ipynb", &old.to_string())]).unwrap()),
        ["random_notebook.py"]
    );

    let large =
        notebook(&["x = 1"]).replace("output'", &"x".repeat(limits::MAX_FILE_BYTES as usize));
    assert_eq!(sources(&loaded(&[("lab.ipynb", &large)]).unwrap()), ["lab.py"]);
}

#[test]
fn checkpoints_are_skipped_and_a_program_beside_a_notebook_is_kept_too() {
    let (new, old) = (notebook(&["import helper\nprint(1)"]), notebook(&["print(0)"]));
    let checkpoints =
        [(".ipynb_checkpoints/a-checkpoint.ipynb", &*old), ("a-checkpoint.ipynb", &old)];
    assert_eq!(
        sources(&loaded(&[checkpoints[0], checkpoints[1], ("a.ipynb", &new)]).unwrap()),
        ["a.py"]
    );
    for (beside, expected) in [
        (("main.py", "print(2)"), &["a.py", "main.py"][..]),
        (("main.c", "int main() {}"), &["a.py", "main.c"]),
        (("a.py", "print(2)"), &["a.py", "a_notebook.py"]),
        (("helper.py", "import os\nN = 1\ndef f():\n    print(N)"), &["a.py", "helper.py"]),
    ] {
        let submission = loaded(&[("a.ipynb", &new), beside]).unwrap();
        assert_eq!(sources(&submission), expected);
        assert!(submission.notes.is_empty());
    }
}

#[test]
fn a_notebook_that_cannot_be_run_is_left_ungraded() {
    let code = notebook(&["print(1)"]);
    for (contents, words) in [
        (&code[..40], "damaged notebook"),
        (&code.replace("python", "R"), "in R, not Python"),
        (&notebook(&["!ls", "# To do"]), "no code cells"),
        (&" ".repeat(limits::MAX_NOTEBOOK_BYTES as usize + 1), "clear its outputs"),
    ] {
        let error = loaded(&[("a.ipynb", contents)]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
