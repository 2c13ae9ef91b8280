//! The pipe on which a program gets its input piece by piece.

use std::io::{self, PipeReader, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Threading::WaitForSingleObject;

pub struct Input {
    /// A second handle to the program's end, which is only waited on.
    programs_end: PipeReader,
    /// To a thread that does the writing, since a write to a full pipe cannot be given up.
    pieces: Option<Sender<Vec<u8>>>,
    unsent: Arc<AtomicUsize>,
}

impl Input {
    /// Also returns the program's standard input.
    pub fn open() -> io::Result<(Input, PipeReader)> {
        let (mut reader, mut writer) = io::pipe()?;
        // A finished read leaves the handle signalled, whatever state it was created in.
        writer.write_all(&[0])?;
        reader.read_exact(&mut [0])?;
        let (sender, pieces) = mpsc::channel::<Vec<u8>>();
        let unsent = Arc::<AtomicUsize>::default();
        let programs_end = reader.try_clone()?;
        let input = Input { programs_end, pieces: Some(sender), unsent: Arc::clone(&unsent) };
        thread::spawn(move || {
            for piece in pieces {
                // A program that has closed its input is noticed by its end.
                let _ = writer.write_all(&piece);
                unsent.fetch_sub(1, Ordering::SeqCst);
            }
        });
        Ok((input, reader))
    }

    pub fn give(&mut self, bytes: &[u8], is_last: bool) {
        if let Some(pieces) = &self.pieces {
            self.unsent.fetch_add(1, Ordering::SeqCst);
            let _ = pieces.send(bytes.to_vec());
        }
        self.pieces.take_if(|_| is_last);
    }

    /// Whether the program has been given everything, and is in a read. Windows clears a file's
    /// signal when a read begins, and sets it when the thread that reads has its bytes.
    pub fn is_being_read(&self) -> bool {
        // SAFETY: the handle is open.
        let wait = || unsafe { WaitForSingleObject(self.programs_end.as_raw_handle(), 0) };
        self.unsent.load(Ordering::SeqCst) == 0 && wait() == WAIT_TIMEOUT
    }
}
