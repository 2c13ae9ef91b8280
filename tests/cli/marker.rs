//! A running `whymark mark`, spoken to as its page speaks to it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub struct Marker {
    pub server: Child,
    pub address: Address,
}

#[derive(Clone)]
pub struct Address {
    /// With its port.
    pub host: String,
    pub token: String,
}

impl Address {
    /// The status and the body. An answer that is cut short is an error.
    pub fn send(&self, line: &str, headers: &str, body: &str) -> io::Result<(u16, String)> {
        let mut stream = TcpStream::connect(&self.host)?;
        let length = body.len();
        let head = format!(
            "{line} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\nConnection: close"
        );
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
        let mut answer = String::new();
        stream.read_to_string(&mut answer)?;
        let (head, body) = answer.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok((head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned()))
    }

    /// `path` follows the token.
    pub fn ask(&self, method: &str, path: &str, body: &str) -> io::Result<(u16, String)> {
        self.send(
            &format!("{method} /{}/{path}", self.token),
            &format!("Host: {}", self.host),
            body,
        )
    }

    pub fn save(&self, edits: &[Value]) -> io::Result<(u16, String)> {
        self.ask("POST", "exchange", &json!({"edits": edits}).to_string())
    }
}

impl Marker {
    pub fn run(mut command: Command) -> Marker {
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let (host, token) =
            url.trim().strip_prefix("http://").expect("no address").split_once('/').unwrap();
        Marker {
            server,
            address: Address { host: host.into(), token: token.trim_end_matches('/').into() },
        }
    }

    /// What the page gets when it opens a student.
    pub fn open(&self, student: &str) -> Value {
        let request = json!({"student": student}).to_string();
        serde_json::from_str(&self.address.ask("POST", "exchange", &request).unwrap().1).unwrap()
    }

    /// The edit that gives a student a mark that they do not have yet.
    pub fn edit(&self, student: &str, mut mark: Value) -> Value {
        mark["submission"] = self.open(student)["marking"]["submission"].clone();
        json!({"student": student, "before": [], "after": mark})
    }

    #[track_caller]
    pub fn give_points(&self, student: &str, criterion: &str, points: f64, reason: &str) {
        let mark =
            json!({"kind": "criterion", "name": criterion, "points": points, "reason": reason});
        self.save(&[self.edit(student, mark)]);
    }

    /// On the first line of `a.sh`.
    #[track_caller]
    pub fn comment(&self, student: &str, text: &str, points: Option<f64>) {
        let lines = json!({"file": "a.sh", "first": 1, "last": 1});
        let mark = json!({"kind": "comment", "wording": student, "lines": lines});
        self.save(&[wording(student, text, points), self.edit(student, mark)]);
    }

    #[track_caller]
    pub fn save(&self, edits: &[Value]) {
        let (status, answer) = self.address.save(edits).unwrap();
        assert_eq!(status, 200, "{answer}");
    }

    /// Waits until every file is up to date.
    pub fn flush(&self) -> (u16, String) {
        self.address.ask("POST", "summary", "").unwrap()
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// The edit that adds a comment's words.
pub fn wording(id: &str, text: &str, points: Option<f64>) -> Value {
    let mark =
        json!({"kind": "wording", "id": id, "text": text, "points": points, "reusable": false});
    json!({"student": "", "before": [], "after": mark})
}
