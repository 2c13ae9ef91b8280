//! The layers of confinement.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layer {
    Landlock,
    Seccomp,
    Namespaces,
    SpareUid,
}

impl Layer {
    pub const ALL: [Layer; 4] =
        [Layer::Landlock, Layer::Seccomp, Layer::Namespaces, Layer::SpareUid];

    pub fn name(self) -> &'static str {
        match self {
            Layer::Landlock => "landlock",
            Layer::Seccomp => "seccomp",
            Layer::Namespaces => "namespaces",
            Layer::SpareUid => "spare-uid",
        }
    }

    pub fn purpose(self) -> &'static str {
        match self {
            Layer::Landlock => "limits which files can be read and written",
            Layer::Seccomp => "refuses the network and risky system calls",
            Layer::Namespaces => "hides other files and processes",
            Layer::SpareUid => "runs each program as a user who owns nothing",
        }
    }
}
