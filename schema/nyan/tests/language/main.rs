//! The language, tested through its public interface.

mod conformance;
