//! The state that the cave's executor, judge and diagnoser share.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::known::Known;
use super::options::Options;
use crate::model::{Bytes, Case, Contract};

const MAX_CACHED: usize = 2000;

pub struct CaveRules {
    pub options: Options,
    pub contract: Contract,
    /// Every check of every student asks about the same few caves.
    pub cache: Arc<Mutex<HashMap<Bytes, Arc<Known>>>>,
}

impl CaveRules {
    pub fn known(&self, case: &Case) -> Option<Arc<Known>> {
        let mut cache = self.cache.lock();
        if let Some(known) = cache.get(&case.input) {
            return Some(Arc::clone(known));
        }
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        let known = Arc::new(Known::read(&case.input, self.options.shortest)?);
        cache.insert(case.input.clone(), Arc::clone(&known));
        Some(known)
    }
}
