//! Bartizan's window, input and interface.
