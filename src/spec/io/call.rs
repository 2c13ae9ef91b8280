//! The keys of a case that calls a function.

use super::tables::CaseTable;
use crate::graders::calls::parse_literal;
use crate::model::{AuthorError, CallCase, Mode};

/// A call is passed as arguments, and Windows allows a command line of 32,767 characters.
const MAX_CALL_BYTES: usize = 30_000;

/// `None` for a case that runs the whole program.
pub fn read(table: &CaseTable, mode: Mode) -> Result<Option<CallCase>, AuthorError> {
    let refuse = |message: &str, help: &str| Err(AuthorError::new(message).help(help));
    let CaseTable { call, setup, returns, raises, .. } = table.clone();
    let Some(expression) = call else {
        return match setup.or(returns).or(raises) {
            Some(_) => refuse("`setup`, `returns` and `raises` belong to a call", "add `call`"),
            None => Ok(None),
        };
    };
    let (expression, setup) = (expression.trim().trim_end_matches(';'), setup.unwrap_or_default());
    let setup = textwrap::dedent(&setup).trim().to_owned();
    if expression.is_empty() || setup.contains('\0') || expression.contains('\0') {
        return refuse("the call is empty, or holds a NUL character", "write one such as \"f(1)\"");
    }
    if expression.len() + setup.len() > MAX_CALL_BYTES {
        let help = "compute a large argument in `setup`, or read it from one of `files`";
        return refuse(&format!("the call is longer than {MAX_CALL_BYTES} bytes"), help);
    }
    if table.args.is_some() || table.exit_code.is_some() || mode == Mode::Checker {
        return refuse("a call takes no `args`, `exit_code` or checker", "remove it");
    }
    if returns.is_some() && raises.is_some() {
        return refuse("a call either returns or raises", "remove one of the two keys");
    }
    if let Some(Err(why)) = returns.as_deref().map(parse_literal) {
        let help =
            "write it as code does, so a string needs quotes of its own: returns = \"'yes'\"";
        return refuse(&format!("`returns` is not a literal: {why}"), help);
    }
    Ok(Some(CallCase { setup, expression: expression.to_owned(), returns, raises }))
}
