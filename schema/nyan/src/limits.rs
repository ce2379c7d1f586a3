//! Bounds on input, far above real use. Past one, loading reports an error.

/// The size of one source, and of a text value built by appending.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The length of a name as written, dots included.
pub const MAX_NAME_BYTES: usize = 1_000;

/// How deep objects may nest in each other, and brackets in each other.
pub const MAX_NESTING: usize = 64;

/// How many ancestors an object may have, and so how deep inheritance may go.
pub const MAX_ANCESTORS: usize = 256;

/// How many patches may stand in a row, each the target of the one before.
pub const MAX_PATCH_CHAIN: usize = 32;

/// How many declarations and lines one object may hold. Nested objects do not count.
pub const MAX_ENTRIES: usize = 20_000;

/// How many diagnostics one load reports before saying that there are more.
pub const MAX_ERRORS: usize = 1_000;
