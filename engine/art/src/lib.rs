//! Sprite sheets baked from models declared in Bartizan rules.
