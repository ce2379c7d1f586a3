//! Reads little-endian values from anywhere in a file, and says where it went wrong.

pub(crate) type Result<T> = std::result::Result<T, Damage>;

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at offset {offset}, {cause}")]
pub(crate) struct Damage {
    pub(crate) offset: usize,
    pub(crate) cause: String,
}

pub(super) fn damaged<T>(offset: usize, cause: impl ToString) -> Result<T> {
    Err(Damage { offset, cause: cause.to_string() })
}

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    all: &'a [u8],
    pub(super) offset: usize,
}

impl<'a> Bytes<'a> {
    pub(super) fn at(all: &'a [u8], offset: usize) -> Self {
        Self { all, offset }
    }

    pub(super) fn left(&self) -> usize {
        self.all.len().saturating_sub(self.offset)
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let Some(taken) = self.all.get(self.offset..).and_then(|rest| rest.get(..count)) else {
            let left = self.left();
            return damaged(self.offset, format!("{count} bytes are needed, and {left} are left"));
        };
        self.offset += count;
        Ok(taken)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into().unwrap_or([0; N]))
    }

    pub(super) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A 32-bit count, size or offset.
    pub(super) fn size(&mut self) -> Result<usize> {
        Ok(self.u32()? as usize)
    }
}
