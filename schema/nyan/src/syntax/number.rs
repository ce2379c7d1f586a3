//! Number literals.

use super::Mistake;
use super::tree::AtomKind;
use crate::source::{Extent, File};

/// The value of something that the grammar took for a number.
pub(super) fn parse(file: &File, extent: Extent) -> Result<AtomKind, Mistake> {
    let text = file.text(extent);
    if text == "-inf" {
        return Ok(AtomKind::Int(i64::MIN));
    }
    let all_digits = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let hex = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    let value = match (hex, unsigned.split_once('.')) {
        (Some(digits), _) if !digits.is_empty() && all_digits(digits) => int(digits, 16),
        (_, Some((whole, fraction))) if all_digits(whole) && all_digits(fraction) => {
            let float = text.parse().ok().filter(|float: &f64| float.is_finite());
            float.map(AtomKind::Float)
        }
        _ if !all_digits(unsigned) => {
            let error = file.error("bad-number", extent, format!("`{text}` is not a number"));
            return Err(error.with_help(advice(unsigned)).into());
        }
        // A leading zero means octal, and reading stops at the first digit that octal lacks.
        _ if unsigned.starts_with('0') => {
            int(&text[..text.find(['8', '9']).unwrap_or(text.len())], 8)
        }
        _ => int(text, 10),
    };
    value.ok_or_else(|| {
        let error = file.error("bad-number", extent, "this number does not fit in 64 bits");
        error.with_help("write `inf` for no limit").into()
    })
}

fn int(digits: &str, radix: u32) -> Option<AtomKind> {
    i64::from_str_radix(digits, radix).ok().map(AtomKind::Int)
}

fn advice(unsigned: &str) -> &'static str {
    if unsigned.starts_with("0x") || unsigned.starts_with("0X") {
        "hexadecimal takes no sign and only the digits 0 to 9; write the number in decimal"
    } else if unsigned.parse::<f64>().is_ok() || unsigned.ends_with(['e', 'E']) {
        "there are no exponents; write all the digits"
    } else if unsigned.matches('.').count() > 1 {
        "a number has at most one decimal point"
    } else {
        "write digits only, with no unit or separator; a name cannot start with a digit"
    }
}
