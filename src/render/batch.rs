//! Cuts a large drawing into render passes, since a software driver holds a whole pass's triangles in memory at once.

use std::ops::Range;

/// Each has an occlusion query of its own.
pub(super) const MOST: u32 = 32;
const LEAST_INDICES: u64 = 3 << 15;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Batch {
    pub number: u32,
    pub is_last: bool,
    /// Which call, and which of its indices.
    pub pieces: Vec<(usize, Range<u32>)>,
}

/// At least one. `calls` has each draw call's indices.
pub(super) fn cut(calls: &[Range<u32>], is_software: bool) -> Vec<Batch> {
    let total: u64 = calls.iter().map(|indices| indices.len() as u64).sum();
    let size = if is_software { total.div_ceil(MOST.into()).next_multiple_of(3).max(LEAST_INDICES) } else { total };
    let (mut batches, mut batch, mut room) = (Vec::new(), Batch::default(), size);
    for (call, mut rest) in calls.iter().cloned().enumerate() {
        while !rest.is_empty() {
            if room == 0 {
                let next = Batch { number: batch.number + 1, ..Batch::default() };
                batches.push(std::mem::replace(&mut batch, next));
                room = size;
            }
            let taken = room.min(rest.len() as u64);
            let end = rest.start + taken as u32;
            batch.pieces.push((call, rest.start..end));
            (rest.start, room) = (end, room - taken);
        }
    }
    batches.push(Batch { is_last: true, ..batch });
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_triangle_is_drawn_once_and_in_order() {
        let calls = [0..6, 30..30_000_030, 9..9, 3..99_999];
        let batches = cut(&calls, true);
        assert_eq!((batches.len(), cut(&calls, false).len(), cut(&[], true).len()), (MOST as usize, 1, 1));
        let mut joined = calls.clone().map(|indices| indices.start..indices.start);
        for (call, piece) in batches.into_iter().flat_map(|batch| batch.pieces) {
            assert_eq!((joined[call].end, piece.len() % 3), (piece.start, 0));
            joined[call].end = piece.end;
        }
        assert_eq!(joined, calls);
    }
}
