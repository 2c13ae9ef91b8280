//! Who may ask, and what each address serves. Every address begins with the token.

use std::fs;

use hyper::http::request::Parts;
use hyper::{Method, StatusCode, header};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use super::refusal::Refusal;
use super::session::Session;
use crate::digest::Digest;
use crate::model::Fault;
use crate::report::html;

macro_rules! page_files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const PAGE_FILES: &[(&str, &str)] = page_files![
    "alerts.js",
    "bar.js",
    "class-dialog.js",
    "code.js",
    "comment-form.js",
    "comments.js",
    "dom.js",
    "drafts.js",
    "filters.js",
    "findings.js",
    "forms.css",
    "index.html",
    "keys.js",
    "list.js",
    "main.js",
    "marks.js",
    "masks.js",
    "names.js",
    "notices.js",
    "onward.js",
    "page.css",
    "points-form.js",
    "points.js",
    "results.js",
    "reuse.js",
    "search.js",
    "server.js",
    "spellings.js",
    "state.js",
    "typeahead.js",
];

/// The page runs only its own script, and talks only to this server.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; \
    style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// A file of the results folder gets an origin of its own, from which it can reach nothing.
const FILE_POLICY: &str = "sandbox allow-scripts allow-downloads; default-src 'none'; \
    script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-ancestors 'none'";

pub struct Reply {
    pub status: StatusCode,
    pub content_type: &'static str,
    pub policy: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    fn new(name: &str, body: impl Into<Vec<u8>>) -> Reply {
        let content_type = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("json") => "application/json",
            Some("txt") => "text/plain; charset=utf-8",
            _ => "application/octet-stream",
        };
        Reply { status: StatusCode::OK, content_type, policy: PAGE_POLICY, body: body.into() }
    }
}

impl From<Refusal> for Reply {
    fn from(Refusal { status, message }: Refusal) -> Reply {
        Reply { status, ..Reply::new(".txt", message) }
    }
}

pub struct Access {
    pub port: u16,
    pub token: String,
}

impl Access {
    /// The path after the token. Checking the host keeps out a site whose name was pointed at this
    /// machine, and checking the origin a site that has somehow learnt the token.
    pub fn check<'a>(&self, request: &'a Parts) -> Result<&'a str, Refusal> {
        let forbidden = |message| Err(Refusal::new(StatusCode::FORBIDDEN, message));
        let mut hosts =
            ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port)).into_iter();
        let Some(host) = hosts.find(|host| request.headers.get_all(header::HOST).iter().eq([host]))
        else {
            return forbidden("This server answers only under its own address.");
        };
        if request
            .headers
            .get_all(header::ORIGIN)
            .iter()
            .any(|origin| *origin != format!("http://{host}"))
        {
            return forbidden("This server answers only its own page.");
        }
        let parts = request.uri.path().trim_start_matches('/').split_once('/');
        // Digests are compared, so that the time taken tells nothing of the token.
        let digest = |token: &str| Digest::default().add(token).bytes();
        match parts.filter(|(token, _)| digest(token) == digest(&self.token)) {
            Some((_, path)) => Ok(path),
            None => forbidden(
                "Open the whole address that `whymark mark` printed. Each run has a new one.",
            ),
        }
    }
}

pub fn answer(
    session: &mut Session,
    method: &Method,
    path: &str,
    body: &[u8],
) -> Result<Reply, Refusal> {
    let not_found = || Refusal::new(StatusCode::NOT_FOUND, "There is nothing at this address.");
    let json = match (method, path) {
        (&Method::POST, "exchange") => serde_json::to_vec(&session.exchange(parse(body)?)?),
        (&Method::POST, "removals") => {
            serde_json::to_vec(&session.removals(&parse::<String>(body)?)?)
        }
        (&Method::POST, "summary") => serde_json::to_vec(&session.summary()?),
        (&Method::GET, "report.css") => return Ok(Reply::new(path, html::STYLE)),
        (&Method::GET, _) if let Some(name) = path.strip_prefix("results/") => {
            let name = percent_decode_str(name).decode_utf8_lossy();
            let file = session.reader.file(&name).ok_or_else(not_found)?;
            let contents =
                fs::read(file).map_err(|error| Fault::could_not("read the file", error))?;
            return Ok(Reply { policy: FILE_POLICY, ..Reply::new(&name, contents) });
        }
        (&Method::GET, _) => {
            let name = if path.is_empty() { "index.html" } else { path };
            let (_, contents) =
                PAGE_FILES.iter().find(|(own, _)| *own == name).ok_or_else(not_found)?;
            return Ok(Reply::new(name, *contents));
        }
        _ => return Err(not_found()),
    };
    Ok(Reply::new(".json", json.map_err(|error| Fault::could_not("answer", error))?))
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body)
        .map_err(|error| Refusal::invalid(format!("This request cannot be read: {error}.")))
}
