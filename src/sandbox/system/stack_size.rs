//! Windows takes the size of a program's stack from the program's own header.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Where the DOS header holds the position of the PE header.
const PE_POSITION: u64 = 0x3C;
/// From the PE header to `SizeOfStackReserve`, in 32-bit and 64-bit programs alike.
const STACK_RESERVE: u64 = 96;
/// A 32-bit program could not reserve more.
const MAX_STACK_BYTES: u32 = 1 << 30;

/// Works whichever compiler and linker made the program. Any other kind of file is left as it is.
pub fn set_stack_size(program: &Path, bytes: u64) -> io::Result<()> {
    let size = u32::try_from(bytes).unwrap_or(u32::MAX).min(MAX_STACK_BYTES).to_le_bytes();
    let Ok((position, old_size)) = stack_reserve(program) else { return Ok(()) };
    // A virus scanner reads the file again after each write.
    if old_size != size {
        let mut file = File::options().write(true).open(program)?;
        file.seek(SeekFrom::Start(position))?;
        file.write_all(&size)?;
    }
    Ok(())
}

/// The field's position, and its lower four bytes.
fn stack_reserve(program: &Path) -> io::Result<(u64, [u8; 4])> {
    let mut file = File::open(program)?;
    let mut read = |position| {
        let mut bytes = [0; 4];
        file.seek(SeekFrom::Start(position))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    let header = u64::from(u32::from_le_bytes(read(PE_POSITION)?));
    if read(header)? != *b"PE\0\0" {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok((header + STACK_RESERVE, read(header + STACK_RESERVE)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_setting(contents: &[u8]) -> Vec<u8> {
        let folder = tempfile::TempDir::new().unwrap();
        let path = folder.path().join("a.exe");
        std::fs::write(&path, contents).unwrap();
        set_stack_size(&path, 64 << 20).unwrap();
        std::fs::read(path).unwrap()
    }

    #[test]
    fn only_the_stack_size_of_a_windows_program_changes() {
        let mut program = vec![0; 400];
        (program[0x3C], program[0xE2]) = (0x80, 0x20);
        assert_eq!(after_setting(&program), program);
        assert_eq!(after_setting(b"@echo off"), b"@echo off");
        program[0x80..0x82].copy_from_slice(b"PE");
        let changed = after_setting(&program);
        (program[0xE2], program[0xE3]) = (0, 4);
        assert_eq!(changed, program);
    }
}
