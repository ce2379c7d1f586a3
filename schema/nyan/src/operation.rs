//! What each operator does to each kind of value.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashSet;

use crate::limits::MAX_FILE_BYTES;
use crate::value::Hashed;
use crate::{Key, Line, Type, Value};

/// How a line's operand acts on a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `=`
    Assign,
    /// `+=`: add, append, unite or merge.
    Add,
    /// `-=`: subtract or remove.
    Subtract,
    /// `*=`
    Multiply,
    /// `/=`
    Divide,
    /// `|=`: or, unite or merge.
    Or,
    /// `&=`: and, or intersect.
    And,
}

impl Display for Operator {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Assign => "=",
            Self::Add => "+=",
            Self::Subtract => "-=",
            Self::Multiply => "*=",
            Self::Divide => "/=",
            Self::Or => "|=",
            Self::And => "&=",
        })
    }
}

/// Why an operator gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OperationError {
    /// A whole number left the 64-bit range.
    #[error("the result is too large for a whole number")]
    Overflow,
    /// A whole number, zero or an infinity was divided by zero.
    #[error("division by zero")]
    DivisionByZero,
    /// Such as `inf` minus `inf`, or `inf` times zero.
    #[error("this arithmetic on `inf` has no result")]
    Undefined,
    /// Appending made a text longer than [`MAX_FILE_BYTES`].
    #[error("the text grows past {} MiB", MAX_FILE_BYTES >> 20)]
    TextTooLong,
    /// The value handed in is not of the member's type.
    #[error("the operator does not suit the value")]
    Mismatch,
}

/// How a fraction becomes a whole number.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rounding {
    /// The language's own rule.
    TowardZero,
    /// The rule of host-applied patches. Halves go up.
    Nearest,
}

type Outcome<T = ()> = Result<T, OperationError>;

/// Lets `line` act on the value of a member of type `ty`. On an error the value is unchanged.
pub(crate) fn act(ty: &Type, line: &Line, value: &mut Value, rounding: Rounding) -> Outcome {
    let step = |ty: &Type, value: &mut Value| {
        if line.operator == Operator::Assign {
            *value = settled(ty, &line.operand, rounding)?;
            return Ok(());
        }
        operate(value, line.operator, &line.operand, rounding)
    };
    match (&line.key, ty.required(), value) {
        (Key::Whole, _, value) => step(ty, value),
        (_, _, Value::None) => Ok(()),
        (Key::One(key), Type::Dict(_, ty), Value::Dict(pairs)) => {
            if let Some((_, entry)) = pairs.iter_mut().find(|(known, _)| known == key) {
                return step(ty, entry);
            }
            if line.operator == Operator::Assign {
                pairs.push((key.clone(), settled(ty, &line.operand, rounding)?));
            }
            Ok(())
        }
        (Key::Every, Type::Dict(_, ty), Value::Dict(pairs)) => {
            let mut changed = pairs.clone();
            for (_, entry) in &mut changed {
                step(ty, entry)?;
            }
            *pairs = changed;
            Ok(())
        }
        _ => Err(OperationError::Mismatch),
    }
}

/// An operand as a value of type `ty`: an `int` member's operand may be a fraction.
pub(crate) fn settled(ty: &Type, operand: &Value, rounding: Rounding) -> Outcome<Value> {
    match (ty.required(), operand) {
        (Type::Int, &Value::Float(number)) => whole(number, rounding).map(Value::Int),
        _ => Ok(operand.clone()),
    }
}

/// Computes `value operator operand` in place. The result is of the left side's kind.
pub(crate) fn operate(
    value: &mut Value,
    operator: Operator,
    operand: &Value,
    rounding: Rounding,
) -> Outcome {
    use Operator::{Add, And, Assign, Or, Subtract};
    match (&mut *value, operator, operand) {
        (_, Assign, _) | (_, _, Value::None) => *value = operand.clone(),
        (Value::None, ..) => {}
        (Value::Int(left), ..) => *left = int_step(*left, operator, operand, rounding)?,
        (Value::Float(left), ..) => *left = float_step(*left, operator, number(operand)?)?,
        (Value::Bool(left), And, Value::Bool(right)) => *left &= right,
        (Value::Bool(left), Or, Value::Bool(right)) => *left |= right,
        (Value::Text(left), Add, Value::Text(right)) => {
            if left.len() + right.len() > MAX_FILE_BYTES {
                return Err(OperationError::TextTooLong);
            }
            *left = format!("{left}{right}").into();
        }
        (Value::Set(elements) | Value::OrderedSet(elements), Add | Or, _) => {
            elements.extend(operand.keys().cloned());
            value.drop_repeats();
        }
        (Value::Dict(pairs), Add | Or, Value::Dict(more)) => {
            pairs.extend_from_slice(more);
            value.drop_repeats();
        }
        (Value::Dict(pairs), And, Value::Dict(kept)) => {
            let kept: FxHashSet<_> = kept.iter().map(|(k, v)| (Hashed(k), Hashed(v))).collect();
            pairs.retain(|(key, entry)| kept.contains(&(Hashed(key), Hashed(entry))));
        }
        (container, Subtract | And, _) => {
            let named: FxHashSet<_> = operand.keys().map(Hashed).collect();
            let stays = |key: &Value| named.contains(&Hashed(key)) == (operator == And);
            match container {
                Value::Set(elements) | Value::OrderedSet(elements) => elements.retain(stays),
                Value::Dict(pairs) => pairs.retain(|(key, _)| stays(key)),
                _ => return Err(OperationError::Mismatch),
            }
        }
        _ => return Err(OperationError::Mismatch),
    }
    Ok(())
}

fn number(value: &Value) -> Outcome<f64> {
    value.as_f64().ok_or(OperationError::Mismatch)
}

fn int_step(left: i64, operator: Operator, operand: &Value, rounding: Rounding) -> Outcome<i64> {
    let (left_float, right_float) = (number(&Value::Int(left))?, number(operand)?);
    if operator == Operator::Divide && right_float == 0.0 {
        return Err(OperationError::DivisionByZero);
    }
    let finite = left_float.is_finite() && right_float.is_finite();
    let exact = match (operator, operand) {
        _ if !finite => None,
        (Operator::Add, &Value::Int(right)) => Some(left.checked_add(right)),
        (Operator::Subtract, &Value::Int(right)) => Some(left.checked_sub(right)),
        (Operator::Multiply, &Value::Int(right)) => Some(left.checked_mul(right)),
        (Operator::Divide, &Value::Int(right)) if rounding == Rounding::TowardZero => {
            Some(left.checked_div(right))
        }
        _ => None,
    };
    if let Some(result) = exact {
        return result.ok_or(OperationError::Overflow);
    }
    let result = float_step(left_float, operator, right_float)?;
    if finite && result.is_infinite() {
        return Err(OperationError::Overflow);
    }
    whole(result, rounding)
}

fn float_step(left: f64, operator: Operator, right: f64) -> Outcome<f64> {
    let result = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide if right == 0.0 && (left == 0.0 || left.is_infinite()) => {
            return Err(OperationError::DivisionByZero);
        }
        Operator::Divide if left.is_finite() && right.is_infinite() => 0.0,
        Operator::Divide => left / right,
        _ => return Err(OperationError::Mismatch),
    };
    if result.is_nan() {
        return Err(OperationError::Undefined);
    }
    Ok(result)
}

fn whole(number: f64, rounding: Rounding) -> Outcome<i64> {
    let rounded = match rounding {
        Rounding::TowardZero => number.trunc(),
        Rounding::Nearest if number - number.floor() >= 0.5 => number.ceil(),
        Rounding::Nearest => number.floor(),
    };
    if number.is_finite() && rounded.abs() >= i64::MAX as f64 {
        return Err(OperationError::Overflow);
    }
    // The cast saturates, which turns the infinities into those of `int`.
    Ok(rounded as i64)
}
