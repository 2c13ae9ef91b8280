//! Finding out which layers of confinement work here, and opening sandboxes with them.

use std::env;
use std::path::PathBuf;

use super::protocol::Config;
use super::{Access, Budget, Collect, End, Launch, Layer, Sandbox, Stage, registry, system};
use crate::model::{Fault, Limits};
use crate::text;

/// Names the layers to switch off, separated by commas.
const DISABLE_VARIABLE: &str = "WHYMARK_DISABLE_LAYERS";

/// The layers under which a trial run succeeded. Dropping it waits for closed helpers to exit.
pub struct Confinement {
    working: Vec<Layer>,
    missing: Vec<(Layer, String)>,
    secrets: Vec<PathBuf>,
}

impl Confinement {
    pub fn probe(secrets: &[PathBuf]) -> Result<Confinement, Fault> {
        let off = disabled_layers(&env::var(DISABLE_VARIABLE).unwrap_or_default())?;
        let always_secret = [env::home_dir(), env::current_exe().ok()].into_iter().flatten();
        let secrets = secrets.iter().cloned().chain(always_secret);
        let mut found =
            Confinement { working: Vec::new(), missing: Vec::new(), secrets: secrets.collect() };
        let mut candidates = Vec::new();
        for layer in Layer::ALL {
            let switched =
                off.contains(&layer).then(|| format!("switched off by {DISABLE_VARIABLE}"));
            match switched.or_else(|| system::why_unavailable(layer).map(String::from)) {
                Some(reason) => found.missing.push((layer, reason)),
                None => candidates.push(layer),
            }
        }
        if candidates.is_empty() || found.trial_run(&candidates).is_ok() {
            found.working = candidates;
            return Ok(found);
        }
        found.trial_run(&[])?;
        for layer in candidates {
            match found.trial_run(&[&found.working[..], &[layer]].concat()) {
                Ok(()) => found.working.push(layer),
                Err(Fault(reason)) => {
                    let without_advice = reason.split(';').next().unwrap_or_default();
                    found.missing.push((layer, without_advice.to_owned()));
                }
            }
        }
        Ok(found)
    }

    fn trial_run(&self, layers: &[Layer]) -> Result<(), Fault> {
        let mut sandbox = self.open_with(layers.to_vec(), &Access::default())?;
        sandbox.stage(&Stage::default());
        let command = ["/bin/sh", "-c", ": > \"$TMPDIR/probe\""].map(String::from).to_vec();
        let launch = Launch { command, builds: true, ..Launch::default() };
        // It asks for little, so that a machine that is short of something still has its layers.
        let budget = Budget { disk: 64 << 10, ..Budget::of(&Limits::default()) };
        match sandbox.run(launch, &budget, Collect::Nothing)?.end {
            End::Exited(0) => Ok(()),
            end => Err(Fault(format!("a trial run in a sandbox ended with {end:?}"))),
        }
    }

    /// Why a layer is not in use.
    pub fn why_missing(&self, layer: Layer) -> Option<&str> {
        self.missing.iter().find(|(missing, _)| *missing == layer).map(|(_, why)| why.as_str())
    }

    /// A sentence, when file or network protection is missing.
    pub fn weakness(&self) -> Option<String> {
        let has = |layer| self.working.contains(&layer);
        let mut dangers = Vec::new();
        if !has(Layer::Namespaces) && !has(Layer::Landlock) {
            // A spare uid keeps out only what other users cannot open either.
            dangers.push("read and change your files");
        }
        if !has(Layer::Namespaces) && !has(Layer::Seccomp) {
            dangers.push("use the network");
        }
        let dangers = (!dangers.is_empty()).then(|| text::list(dangers, "and"))?;
        Some(format!("On this machine a graded program can {dangers}."))
    }

    /// The layers that a toolchain can run under. One that is closed to other users cannot have
    /// the spare uid.
    pub fn layers_for(&self, access: &Access) -> Vec<Layer> {
        let mut layers = self.working.clone();
        let has_private_root = layers.contains(&Layer::Namespaces);
        if layers.contains(&Layer::SpareUid)
            && !access.readable.iter().all(|path| system::is_open_to_all(path, !has_private_root))
        {
            layers.retain(|&layer| layer != Layer::SpareUid);
        }
        layers
    }

    pub fn open(&self, access: &Access) -> Result<Sandbox, Fault> {
        self.open_with(self.layers_for(access), access)
    }

    /// A sandbox with limits alone, whose folders the grader can reach. Only for our own code.
    pub fn open_trusted(&self) -> Result<Sandbox, Fault> {
        self.open_with(Vec::new(), &Access::default())
    }

    fn open_with(&self, layers: Vec<Layer>, access: &Access) -> Result<Sandbox, Fault> {
        let readable = [system::readable(), &access.readable].concat();
        let trees: Vec<PathBuf> = readable.iter().filter_map(|p| p.canonicalize().ok()).collect();
        let exposed = |secret: &PathBuf| {
            !trees.contains(secret) && trees.iter().any(|tree| secret.starts_with(tree))
        };
        // Looked up each time, since a folder of results may not exist at first.
        let hidden =
            self.secrets.iter().filter_map(|p| p.canonicalize().ok()).filter(exposed).collect();
        let access = Access { readable, ..access.clone() };
        Sandbox::open(Config { layers, base: PathBuf::new(), access, hidden })
    }
}

impl Drop for Confinement {
    fn drop(&mut self) {
        registry::wait_for_closed();
    }
}

fn disabled_layers(names: &str) -> Result<Vec<Layer>, Fault> {
    let mut off = Vec::new();
    for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let named: Vec<Layer> =
            Layer::ALL.into_iter().filter(|layer| name == "all" || layer.name() == name).collect();
        if named.is_empty() {
            let known = text::list(Layer::ALL.map(Layer::name).into_iter().chain(["all"]), "or");
            return Err(Fault(format!(
                "{DISABLE_VARIABLE} names `{name}`, which is no layer; use {known}"
            )));
        }
        off.extend(named);
    }
    Ok(off)
}
