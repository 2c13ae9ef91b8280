//! HTTP on the loopback address. Requests are answered one at a time, on one thread.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;

use super::refusal::Refusal;
use super::routes::{self, Access, Reply};
use super::session::Session;
use crate::model::{AuthorError, Error, Fault};
use crate::text;

/// A comment for each of 3,000 students takes about 1 MiB.
const MAX_REQUEST_BYTES: usize = 8 << 20;
/// A browser shows the answer only once it has sent everything, so this much is read and dropped.
const MAX_DROPPED_BYTES: usize = 64 << 20;

pub struct Server {
    listener: TcpListener,
    access: Access,
}

impl Server {
    /// Port 0 stands for any free one.
    pub fn bind(port: u16) -> Result<Server, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            AuthorError::new(format!("could not listen on port {port}: {error}"))
                .help("give another --port, or none")
        })?;
        let port = listener.local_addr().map_err(|error| Fault::could_not("listen", error))?.port();
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| Fault::could_not("make a token", error))?;
        let token = format!("{:032x}", u128::from_le_bytes(random));
        Ok(Server { listener, access: Access { port, token } })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.access.port, self.access.token)
    }

    /// Returns only if it cannot start.
    pub fn run(self, session: Arc<Mutex<Session>>) -> io::Result<Infallible> {
        let access = Arc::new(self.access);
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            loop {
                let Ok((stream, _)) = listener.accept().await else {
                    // Such as too many open files, which passes as idle connections time out.
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                };
                let _ = stream.set_nodelay(true);
                let (access, session) = (Arc::clone(&access), Arc::clone(&session));
                let service = service_fn(move |request| {
                    let (access, session) = (Arc::clone(&access), Arc::clone(&session));
                    async move {
                        let reply = answer(request, &access, &session).await;
                        Ok::<_, Infallible>(response(reply.unwrap_or_else(Reply::from)))
                    }
                });
                let mut http = http1::Builder::new();
                tokio::spawn(
                    http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
                );
            }
        })
    }
}

async fn answer(
    request: Request<Incoming>,
    access: &Access,
    session: &Mutex<Session>,
) -> Result<Reply, Refusal> {
    let (head, mut incoming) = request.into_parts();
    let path = access.check(&head)?;
    let (mut body, mut length) = (Vec::new(), 0);
    while length <= MAX_DROPPED_BYTES
        && let Some(frame) = incoming.frame().await
    {
        let frame =
            frame.map_err(|error| Refusal::invalid(format!("The request broke off: {error}.")))?;
        let data = frame.into_data().unwrap_or_default();
        length += data.len();
        if length <= MAX_REQUEST_BYTES {
            body.extend_from_slice(&data);
        }
    }
    if length > MAX_REQUEST_BYTES {
        let message = format!(
            "This is too large to save. The most is {}.",
            text::size(MAX_REQUEST_BYTES as u64)
        );
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    routes::answer(&mut session.lock(), &head.method, path, &body)
}

fn response(reply: Reply) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::from(reply.body));
    *response.status_mut() = reply.status;
    for (name, value) in [
        (header::CONTENT_TYPE, reply.content_type),
        (header::CONTENT_SECURITY_POLICY, reply.policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        // The address holds the token.
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
