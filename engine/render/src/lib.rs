//! Bartizan's instanced isometric renderer.
