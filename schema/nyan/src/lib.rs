//! The nyan rule language: parser, names, types, values, patches and formatter.
