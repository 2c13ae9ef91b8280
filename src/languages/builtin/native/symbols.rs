//! Turning the addresses that `report.c` sends into lines of the source.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;

use crate::languages::build::{
    BuildContext, MAX_PROGRAM_ADDRESS, OUTPUT, list_addresses, parse_listing,
};
use crate::languages::crash::Frame;
use crate::languages::paths::within_work_folder;
use crate::languages::records::{self, Record};
use crate::model::{Bytes, Files};
use crate::sandbox::Stage;

pub const REPORT_SOURCE: (&str, &str) = (".whymark/report.c", include_str!("report.c"));

/// For one program, which was built without PIE.
pub struct Symbolizer {
    pub program: Bytes,
    /// Only the frames in the student's files, by their places, and in the instructor's.
    known: Mutex<BTreeMap<u64, Vec<Frame>>>,
}

impl Symbolizer {
    pub fn new(program: Bytes) -> Symbolizer {
        Symbolizer { program, known: Mutex::default() }
    }

    /// An address has several frames where a call was inlined, and none if it cannot be looked up.
    pub fn frames(
        &self,
        context: &BuildContext,
        addresses: &BTreeSet<u64>,
    ) -> BTreeMap<u64, Vec<Frame>> {
        let mut known = self.known.lock();
        let new =
            addresses.iter().filter(|&&at| at < MAX_PROGRAM_ADDRESS && !known.contains_key(&at));
        let new: BTreeSet<u64> = new.copied().collect();
        if !new.is_empty() {
            let listing = self.list(context, &new).unwrap_or_default();
            let own = |frames: Vec<Frame>| {
                frames.into_iter().filter_map(|it| in_work(it, context)).collect()
            };
            known.extend(parse_listing(&listing, "", "").map(|(at, frames)| (at, own(frames))));
        }
        addresses.iter().filter_map(|at| Some((*at, known.get(at)?.clone()))).collect()
    }

    fn list(&self, context: &BuildContext, addresses: &BTreeSet<u64>) -> Option<String> {
        let mut sandbox = context.open_sandbox().ok()?;
        let files = Files::from([(OUTPUT.to_owned(), self.program.clone())]);
        sandbox.stage(&Stage { files, ..Stage::default() });
        let launch = context.launch(&[], &sandbox, &[]);
        list_addresses(&mut sandbox, launch, OUTPUT, addresses)
    }

    /// The records with a file, a line and a function for each address in their traces.
    pub fn complete(&self, context: &BuildContext, reports: &[u8]) -> Bytes {
        let records = records::read(reports);
        let addresses = records.iter().flat_map(addresses_in).collect();
        let (frames, mut completed) = (self.frames(context, &addresses), Vec::new());
        for record in &records {
            let addresses = addresses_in(record);
            let kept = if addresses.is_empty() { record.len() } else { FIRST_FRAME };
            let found = addresses.iter().filter_map(|address| frames.get(address)).flatten();
            // The outermost frame of the instructor's is to be the test's own.
            let found = found.filter(|frame| frame.function != "main");
            let found =
                found.flat_map(|it| [it.file.clone(), it.line.to_string(), it.function.clone()]);
            let fields = (0..kept).map(|at| record.bytes(at).to_vec());
            records::write(&mut completed, fields.chain(found.map(String::into_bytes)));
        }
        completed.into()
    }
}

/// The index of a trace's first field.
const FIRST_FRAME: usize = 3;

fn addresses_in(record: &Record<'_>) -> Vec<u64> {
    let address = |at| u64::from_str_radix(record.text(at).strip_prefix("0x")?, 16).ok();
    (FIRST_FRAME..record.len()).step_by(3).filter_map(address).collect()
}

/// Each object was compiled in the folder `work` of some sandbox.
fn in_work(frame: Frame, context: &BuildContext) -> Option<Frame> {
    let is_known = |path: &&str| {
        context.suite.files.contains_key(*path) || context.plan.submitted_as(path).is_some()
    };
    let file = within_work_folder(&frame.file).find(is_known)?.to_owned();
    Some(Frame { file, ..frame }).filter(|it| it.line > 0)
}
