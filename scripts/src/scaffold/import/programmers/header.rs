//! Finds a table's header row, and maps its columns to the parameters and result of `solution`.

use super::cells::{list_candidate_splits, Line};
use crate::workspace::config::signature::Signature;
use anyhow::{bail, ensure, Result};

/// The lowercase headings of each kind of column, separated by spaces.
const ANSWER_HEADINGS: &str =
    "result results return answer output 결과 결과값 결괏값 출력 반환 반환값 리턴 리턴값 정답 답";
const LABEL_HEADINGS: &str = "# no no. num case test 번호 예 예시 예제 구분 입출력예";
const NOTE_HEADINGS: &str = "note notes remark 설명 비고 해설";

/// A line that is taken to be the header row.
pub struct Header<'a> {
    pub line_index: usize,
    pub headings: Vec<&'a str>,
    /// Whether one of the headings is a known name of the answer column.
    pub has_answer_heading: bool,
}

/// The positions of an example's values among the cells of a row.
pub struct ColumnLayout {
    /// The column of each parameter, in the signature's order.
    pub argument_columns: Vec<usize>,
    pub answer_column: usize,
    pub column_count: usize,
}

/// Whether `heading` is `name`, either alone or with a bracketed part, as in `단어(word)`.
pub fn matches_name(heading: &str, name: &str) -> bool {
    heading.split(['(', ')', '[', ']']).any(|part| part.trim() == name)
}

/// Whether `heading` names one of the parameters of `signature`.
pub fn is_parameter_heading(heading: &str, signature: &Signature) -> bool {
    signature.parameter_names().any(|name| matches_name(heading, name))
}

/// Whether `heading` is one of the space-separated `names`, ignoring case, spaces and the suffix `값` (value).
fn matches_any_name(heading: &str, names: &str) -> bool {
    let heading = heading.to_lowercase().replace(' ', "");
    names
        .split(' ')
        .any(|name| matches_name(&heading, name) || heading.strip_suffix('값') == Some(name))
}

/// Whether `heading` is a known name of the column of answers.
pub fn is_answer_heading(heading: &str) -> bool {
    matches_any_name(heading, ANSWER_HEADINGS)
}

/// Whether `heading` is a known name of a column of explanatory notes.
pub fn is_note_heading(heading: &str) -> bool {
    matches_any_name(heading, NOTE_HEADINGS)
}

/// Whether `text` contains a Hangul syllable.
fn contains_hangul(text: &str) -> bool {
    text.contains(|character| ('가'..='힣').contains(&character))
}

/// Whether `line` starts with `입출력 예` (input/output examples) and has no tab between cells, as do
/// the page's section titles before and after the table.
pub fn is_section_title(line: &str) -> bool {
    line.trim_start().starts_with("입출력 예") && !line.trim().contains('\t')
}

/// Finds the header row among `lines`.
///
/// A header either has a known answer heading, or ends with one Korean word or parameter name for
/// each value of `signature`. The first kind is preferred, unless the second kind comes earlier and
/// has tabs or runs of spaces between its cells.
pub fn find_header<'a>(lines: &[Line<'a>], signature: &Signature) -> Option<Header<'a>> {
    let find_line = |has_answer_heading: bool, is_header: &dyn Fn(&[&str]) -> bool| {
        let mut candidates =
            lines.iter().enumerate().filter(|(_, line)| !is_section_title(line.text));
        candidates.find_map(|(line_index, line)| {
            let headings =
                list_candidate_splits(line.text).into_iter().find(|cells| is_header(cells))?;
            Some(Header { line_index, headings, has_answer_heading })
        })
    };
    let is_word = |cell: &str| !cell.starts_with(['"', '[']) && !cell.ends_with(',');
    let explicit = find_line(true, &|cells| {
        cells.iter().all(|cell| is_word(cell))
            && cells.iter().skip(1).any(|cell| is_answer_heading(cell))
    });
    let value_count = signature.parameters.len() + 1;
    let is_heading = |cell: &&str| {
        is_word(cell) && (contains_hangul(cell) || is_parameter_heading(cell, signature))
    };
    let inferred = find_line(false, &|cells| {
        (value_count..=value_count + 2).contains(&cells.len())
            && cells[cells.len() - value_count..].iter().all(is_heading)
    });
    // A word such as `result` may also be a value, in a table with other headings.
    if let (Some(explicit), Some(candidate)) = (&explicit, &inferred)
        && candidate.line_index < explicit.line_index
    {
        let text = lines[candidate.line_index].text.trim();
        if text.contains('\t') || text.contains("  ") {
            return inferred;
        }
    }
    explicit.or(inferred)
}

impl ColumnLayout {
    /// Maps `headings` to `signature`. `first_cell`, from the first example, may reveal a column of
    /// labels. Fails if the input columns do not match the parameters in number or position.
    pub fn from_headings(
        headings: &[&str],
        first_cell: &str,
        signature: &Signature,
    ) -> Result<Self> {
        let names: Vec<&str> = signature.parameter_names().collect();
        let answer_column = find_answer_column(headings, signature);
        let is_first_label = first_cell.starts_with(['#', '예']) && first_cell.ends_with('1');
        let has_label_column = answer_column > names.len()
            && !is_parameter_heading(headings[0], signature)
            && (headings[0].is_empty()
                || matches_any_name(headings[0], LABEL_HEADINGS)
                || is_first_label);
        let first_input_column = usize::from(has_label_column);
        let input_headings = &headings[first_input_column..answer_column];
        ensure!(
            input_headings.len() == names.len(),
            "the table has ({}), but `solution` takes ({})",
            input_headings.join(", "),
            names.join(", ")
        );
        let indices = match_parameters(input_headings, &names)?;
        Ok(Self {
            argument_columns: indices.into_iter().map(|index| first_input_column + index).collect(),
            answer_column,
            column_count: headings.len(),
        })
    }
}

/// Returns the last column with an answer heading, or else the last that holds neither notes nor a parameter.
fn find_answer_column(headings: &[&str], signature: &Signature) -> usize {
    let mut candidates = (1..headings.len()).rev().filter(|&column| {
        column >= signature.parameters.len() || !is_parameter_heading(headings[column], signature)
    });
    let named_column = candidates.clone().find(|&column| is_answer_heading(headings[column]));
    named_column
        .or_else(|| candidates.find(|&column| !is_note_heading(headings[column])))
        .unwrap_or(headings.len() - 1)
}

/// Returns the index in `headings` of each parameter in `names`.
///
/// Parameters are matched by name if all have a heading, and otherwise by position, which fails if a
/// heading contradicts it.
fn match_parameters(headings: &[&str], names: &[&str]) -> Result<Vec<usize>> {
    let indices: Vec<Option<usize>> =
        names.iter().map(|name| find_parameter_heading(headings, name, names)).collect();
    if let Some(indices) = indices.iter().copied().collect() {
        return Ok(indices);
    }
    for (position, (name, index)) in names.iter().zip(indices).enumerate() {
        if index.is_some_and(|index| index != position) {
            bail!("`{name}` has different positions in the table and in `solution`; give the parameters the table's names");
        }
    }
    Ok((0..names.len()).collect())
}

/// Returns the index of the heading for the parameter `name`, which is one of `all_names`.
///
/// The heading `topK` matches `top_k`, unless another parameter differs only in case or underscores.
fn find_parameter_heading(headings: &[&str], name: &str, all_names: &[&str]) -> Option<usize> {
    if let Some(index) = headings.iter().position(|heading| matches_name(heading, name)) {
        return Some(index);
    }
    let normalize = |text: &str| text.to_lowercase().replace('_', "");
    let name = normalize(name);
    if all_names.iter().filter(|other| normalize(other) == name).count() > 1 {
        return None;
    }
    headings.iter().position(|heading| matches_name(&normalize(heading), &name))
}
