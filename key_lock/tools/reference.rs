//! Brute force: tries every rotation and every offset, cell by cell.

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub fn main() -> Outcome<()> {
    print!("{}", reference(&std::io::read_to_string(std::io::stdin())?)?);
    Ok(())
}

pub type Square = Vec<Vec<usize>>;

/// A rotated key, with its top left cell at row `top` and column `left` of the lock.
pub struct Placement {
    pub key: Square,
    pub rotations: usize,
    pub top: i64,
    pub left: i64,
}

impl Placement {
    /// Returns the key's cell that covers the lock's cell at `row` and `column`.
    pub fn get_key_cell(&self, row: usize, column: usize) -> Option<usize> {
        let row = self.key.get(usize::try_from(row as i64 - self.top).ok()?)?;
        row.get(usize::try_from(column as i64 - self.left).ok()?).copied()
    }
}

pub fn reference(input: &str) -> Outcome<String> {
    Ok(parse_calls(input)?
        .iter()
        .map(|(key, lock)| format!("{}\n", find_fit(key, lock).is_some()))
        .collect())
}

pub fn find_fit(key: &Square, lock: &Square) -> Option<Placement> {
    let side = key.len();
    let offsets = -(side as i64)..lock.len() as i64;
    let mut placement = Placement { key: key.clone(), rotations: 0, top: 0, left: 0 };
    for rotations in 0..4 {
        for (top, left) in
            offsets.clone().flat_map(|top| offsets.clone().map(move |left| (top, left)))
        {
            placement = Placement { rotations, top, left, ..placement };
            let height_sum = |row: usize, column: usize| {
                lock[row][column] + placement.get_key_cell(row, column).unwrap_or(0)
            };
            if (0..lock.len()).all(|row| (0..lock.len()).all(|column| height_sum(row, column) == 1))
            {
                return Some(placement);
            }
        }
        let key = &placement.key;
        placement.key = (0..side)
            .map(|row| (0..side).map(|column| key[side - 1 - column][row]).collect())
            .collect();
    }
    None
}

pub fn parse_calls(input: &str) -> Outcome<Vec<(Square, Square)>> {
    let spaced = input.replace('[', " [ ").replace(']', " ] ");
    let mut tokens = split_tokens(&spaced);
    let mut calls = Vec::new();
    while let Some(first) = tokens.next() {
        calls.push(if first == "[" {
            (read_literal(&mut tokens)?, read_literal(&mut tokens.by_ref().skip(1))?)
        } else {
            let lock_side = tokens.next().ok_or("incomplete call")?.parse()?;
            (read_plain(&mut tokens, first.parse()?)?, read_plain(&mut tokens, lock_side)?)
        });
    }
    Ok(calls)
}

/// Reads the rows of an array whose opening bracket has been consumed.
fn read_literal<'a>(tokens: &mut impl Iterator<Item = &'a str>) -> Outcome<Square> {
    let mut rows = Vec::new();
    while tokens.next() == Some("[") {
        rows.push(
            tokens.take_while(|&token| token != "]").map(str::parse).collect::<Result<_, _>>()?,
        );
    }
    Ok(rows)
}

fn read_plain<'a>(tokens: &mut impl Iterator<Item = &'a str>, side: usize) -> Outcome<Square> {
    Ok((0..side).map(|_| tokens.take(side).map(str::parse).collect()).collect::<Result<_, _>>()?)
}

fn split_tokens(input: &str) -> impl Iterator<Item = &str> {
    input.split(|next: char| next.is_whitespace() || next == ',').filter(|token| !token.is_empty())
}
