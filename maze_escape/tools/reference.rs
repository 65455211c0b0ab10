//! Dynamic programming: a table of the cells from which the exit is reachable in exactly `i` steps,
//! then the first letter that the table allows at each step. It uses no distances, parity or runs.

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub fn main() -> Outcome<()> {
    print!("{}", reference(&std::io::read_to_string(std::io::stdin())?)?);
    Ok(())
}

pub fn reference(input: &str) -> Outcome<String> {
    Ok(parse_calls(input)?.into_iter().map(|call| find_first_walk(call) + "\n").collect())
}

pub fn parse_calls(input: &str) -> Outcome<Vec<[usize; 7]>> {
    let numbers: Vec<usize> = split_tokens(input).map(str::parse).collect::<Result<_, _>>()?;
    numbers.chunks(7).map(|call| Ok(call.try_into().map_err(|_| "incomplete call")?)).collect()
}

/// Returns the four adjacent cells, each with its letter, in alphabetical order.
pub fn list_neighbours((row, column): (usize, usize)) -> [(char, (usize, usize)); 4] {
    [
        ('d', (row + 1, column)),
        ('l', (row, column - 1)),
        ('r', (row, column + 1)),
        ('u', (row - 1, column)),
    ]
}

fn find_first_walk([n, m, x, y, r, c, k]: [usize; 7]) -> String {
    // A border that is never reachable keeps the walk on the grid.
    let mut reachable = vec![vec![vec![false; m + 2]; n + 2]; k + 1];
    reachable[0][r][c] = true;
    for remaining in 1..=k {
        for cell in (1..=n).flat_map(|row| (1..=m).map(move |column| (row, column))) {
            reachable[remaining][cell.0][cell.1] =
                list_neighbours(cell).iter().any(|(_, to)| reachable[remaining - 1][to.0][to.1]);
        }
    }
    if !reachable[k][x][y] {
        return "impossible".to_owned();
    }
    let mut cell = (x, y);
    let walk = reachable[..k].iter().rev().filter_map(|table| {
        let (letter, to) = list_neighbours(cell).into_iter().find(|(_, to)| table[to.0][to.1])?;
        cell = to;
        Some(letter)
    });
    walk.collect()
}

fn split_tokens(input: &str) -> impl Iterator<Item = &str> {
    input.split(|next: char| next.is_whitespace() || next == ',').filter(|token| !token.is_empty())
}
