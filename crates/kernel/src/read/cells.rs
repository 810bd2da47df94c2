//! What words are worth: cells, numbers, or a row with a typo.

/// The digits of a word that is cells: a run such as `0110`, or one cell such as `1.000e+00`, `1u8` or `True`.
pub fn cells(word: &str) -> Option<&[u8]> {
    let bytes = word.as_bytes();
    if bytes.iter().all(|byte| matches!(byte, b'0' | b'1')) {
        return Some(bytes);
    }
    let bytes = ["u8", "L", "f"]
        .iter()
        .find_map(|kind| word.strip_suffix(kind))
        .map_or(bytes, str::as_bytes);
    let [b'0' | b'1', rest @ ..] = bytes else {
        let word = word.trim_start_matches("np.").trim_end_matches('_');
        return [("false", b"0"), ("true", b"1")]
            .into_iter()
            .find_map(|(name, digit)| word.eq_ignore_ascii_case(name).then_some(&digit[..]));
    };
    let zeros = |digits: &[u8]| digits.iter().take_while(|&&digit| digit == b'0').count();
    let exponent = match rest {
        [b'.', fraction @ ..] => &fraction[zeros(fraction)..],
        _ => rest,
    };
    let whole = match exponent {
        [b'e' | b'E', b'+' | b'-', power @ ..] => !power.is_empty() && zeros(power) == power.len(),
        other => other.is_empty(),
    };
    whole.then(|| &bytes[..1])
}

/// The value of a word that could be a size. One too large to count with comes out as the largest.
pub fn number(word: &str) -> Option<usize> {
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit()) && !word.starts_with('0');
    is_number.then(|| word.parse().unwrap_or(usize::MAX))
}

fn looks_like_a_digit(character: char) -> bool {
    matches!(character, 'O' | 'o' | 'I' | 'l') || character.is_numeric()
}

/// If words that are not all cells look more like a row than a title: the row's length, and its first typo.
pub fn typo<'a>(words: &[&'a str]) -> Option<(usize, &'a str)> {
    let (mut cell_words, mut other_words, mut length, mut unlike) = (0, 0, 0, 0);
    let mut has_prose = false;
    for word in words {
        if let Some(digits) = cells(word) {
            cell_words += 1;
            length += digits.len();
            continue;
        }
        let strange = word.chars().filter(|&c| !looks_like_a_digit(c)).count();
        let is_prose = strange > 1 && !word.contains(['0', '1']);
        other_words += 1;
        has_prose |= is_prose;
        length += if is_prose || word.contains('.') { 1 } else { word.chars().count() };
        unlike += strange;
    }
    if cell_words <= other_words && (has_prose || 2 * unlike > length) {
        return None;
    }
    let word = *words.iter().find(|word| cells(word).is_none())?;
    let mut wrong = word.match_indices(|c| c != '0' && c != '1');
    let single = wrong.next().filter(|&(_, typo)| typo != "." && wrong.next().is_none());
    Some((length, single.map_or(word, |(_, typo)| typo)))
}
