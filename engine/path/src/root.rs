//! Whole square roots with no division. Walkers take several at each stride, and the standard
//! library's, which divides three times, took a tenth of a great battle.

/// By the top eight bits of a number from a quarter to one: one over its root, in 14 fractional bits.
const FIRST_GUESSES: [u16; 256] = {
    let (mut table, mut top) = ([0; 256], 64);
    while top < 256 {
        table[top] = ((1_u64 << 37) / (2 * top as u64 + 1)).isqrt() as u16;
        top += 1;
    }
    table
};

/// The same as [`u64::isqrt`], for numbers below two to the 62nd.
#[inline]
pub(crate) fn square_root(square: u64) -> u64 {
    let shift = (square | 1).leading_zeros() & !1;
    let scaled = (square << shift) >> 32;
    // Two of Newton's steps towards one over the root, in 30 fractional bits.
    let mut inverse = u64::from(FIRST_GUESSES[(scaled >> 24) as usize]) << 16;
    for _ in 0..2 {
        let product = (((inverse * inverse) >> 30) * scaled) >> 32;
        inverse = (inverse * ((3 << 30) - product)) >> 31;
    }
    let mut root = (scaled * inverse) >> (30 + shift / 2);
    while root * root > square {
        root -= 1;
    }
    while (root + 1) * (root + 1) <= square {
        root += 1;
    }
    root
}

#[cfg(test)]
mod tests {
    use super::square_root;

    #[test]
    fn it_agrees_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        let squares = (0..200_000).map(|_| random.u64(..1 << 62) >> random.u32(..62));
        for square in
            squares.flat_map(|it| [it, it.isqrt().pow(2), it.isqrt().pow(2).saturating_sub(1)])
        {
            assert_eq!(square_root(square), square.isqrt(), "{square}");
        }
    }
}
