//! Why a request was not carried out, in words for the marker.

use hyper::StatusCode;

use crate::model::{Error, Fault};

#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Refusal {
        Refusal { status, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, message)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        match error {
            Error::Fault(fault) => fault.into(),
            error => Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, format!("{error}.")),
        }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, format!("whymark {fault}."))
    }
}
