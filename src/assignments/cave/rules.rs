//! The state that the cave's executor, judge and diagnoser share.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::info::CaveInfo;
use super::options::Options;
use crate::model::{Bytes, Case, Contract};

const MAX_CACHED: usize = 2000;

pub struct CaveRules {
    pub options: Options,
    pub contract: Contract,
    /// Every check of every student asks about the same few caves.
    pub cache: Arc<Mutex<HashMap<Bytes, Arc<CaveInfo>>>>,
}

impl CaveRules {
    pub fn info(&self, case: &Case) -> Option<Arc<CaveInfo>> {
        let mut cache = self.cache.lock();
        if let Some(info) = cache.get(&case.input) {
            return Some(Arc::clone(info));
        }
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        let info = Arc::new(CaveInfo::read(&case.input, self.options.shortest)?);
        cache.insert(case.input.clone(), Arc::clone(&info));
        Some(info)
    }
}
