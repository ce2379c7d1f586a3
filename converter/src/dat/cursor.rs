//! Reads little-endian values in order, and says where it ran out.

use super::DatError;

pub(super) type Result<T> = std::result::Result<T, DatError>;

pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    offset: usize,
    section: &'static str,
}

macro_rules! numbers {
    ($($name:ident)*) => {$(
        pub(super) fn $name(&mut self) -> Result<$name> {
            let bytes = self.take(size_of::<$name>())?;
            Ok($name::from_le_bytes(bytes.try_into().unwrap_or_default()))
        }
    )*};
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0, section: "header" }
    }

    pub(super) fn enter(&mut self, section: &'static str) {
        self.section = section;
    }

    pub(super) fn left(&self) -> usize {
        self.bytes.len() - self.offset
    }

    pub(super) fn damaged(&self, cause: String) -> DatError {
        DatError::Damaged { section: self.section, offset: self.offset, cause }
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        if count > self.left() {
            return Err(self
                .damaged(format!("{count} more bytes are needed, and {} are left", self.left())));
        }
        self.offset += count;
        Ok(&self.bytes[self.offset - count..self.offset])
    }

    /// Passes over `count` bytes. It returns itself, so that a read can follow.
    pub(super) fn skip(&mut self, count: usize) -> Result<&mut Self> {
        self.take(count)?;
        Ok(self)
    }

    numbers!(u8 u16 i16 u32 i32);

    /// What is not a number reads as zero.
    pub(super) fn f32(&mut self) -> Result<f32> {
        self.u32().map(f32::from_bits).map(|number| if number.is_finite() { number } else { 0.0 })
    }

    pub(super) fn flag(&mut self) -> Result<bool> {
        Ok(self.u8()? != 0)
    }

    /// A place in some table, where anything negative means none.
    pub(super) fn id<T: From<u16>>(&mut self) -> Result<Option<T>> {
        Ok(u16::try_from(self.i16()?).ok().map(T::from))
    }

    /// `count` ids, less those that mean none.
    pub(super) fn ids<T: From<u16>>(&mut self, count: usize) -> Result<Vec<T>> {
        Ok(self.list(count, 2, Self::id)?.into_iter().flatten().collect())
    }

    /// Windows-1252 that ends at the first NUL, or fills the field.
    pub(super) fn text(&mut self, length: usize) -> Result<String> {
        let bytes = self.take(length)?.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
    }

    /// `count` records of at least `least` bytes each. A count that the rest of the file could
    /// not hold is refused before anything is allocated.
    pub(super) fn list<T>(
        &mut self,
        count: impl TryInto<usize>,
        least: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = count.try_into().unwrap_or(usize::MAX);
        if count.saturating_mul(least) > self.left() {
            return Err(self
                .damaged(format!("{count} records cannot fit in the {} bytes left", self.left())));
        }
        (0..count).map(|_| read(self)).collect()
    }

    /// A list that its own 16-bit count comes before.
    pub(super) fn counted<T>(
        &mut self,
        least: usize,
        read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.u16()?;
        self.list(count, least, read)
    }

    /// A 16-bit count, a pointer for each slot, and a record for each pointer that is not null.
    pub(super) fn slots<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<Option<T>>> {
        let pointers = self.counted(4, Self::u32)?;
        pointers.into_iter().map(|pointer| (pointer != 0).then(|| read(self)).transpose()).collect()
    }
}
