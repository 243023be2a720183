use corewars_mars::Batch;
use pyo3::prelude::*;

use crate::play::{Plan, schedule};
use crate::program::Program;
use crate::rules::Rules;
use crate::watch::watched;

type Matrix = Vec<Vec<u32>>;

/// Wins, losses and ties, with a row for each challenger and a column for each opponent. With no
/// opponents, each two challengers meet once.
#[pyfunction]
pub fn play_batch(
    py: Python,
    rules: &Rules,
    challengers: Vec<Py<Program>>,
    opponents: Option<Vec<Py<Program>>>,
    plan: Plan,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<[Matrix; 3]> {
    let (mutual, columns) = (opponents.is_none(), opponents.as_ref().unwrap_or(&challengers));
    let cells = || {
        let from = |row| if mutual { row + 1 } else { 0 };
        (0..challengers.len())
            .flat_map(move |row| (from(row)..columns.len()).map(move |c| (row, c)))
    };
    let pair = |(row, column): (usize, usize)| {
        [&challengers[row].get().warrior, &columns[column].get().warrior]
    };
    let pairs: Vec<_> = cells().map(pair).collect();
    let batch = Batch { rules: rules.engine, pairs: &pairs, schedule: &schedule(plan)? };
    let tallies = watched(py, threads, progress, batch.rounds(), |crew| batch.play(crew))?;

    let mut matrices = [(); 3].map(|()| vec![vec![0; columns.len()]; challengers.len()]);
    for ((row, column), [wins, losses, ties]) in cells().zip(tallies) {
        for (matrix, [ours, theirs]) in
            matrices.iter_mut().zip([[wins, losses], [losses, wins], [ties; 2]])
        {
            matrix[row][column] = ours;
            if mutual {
                matrix[column][row] = theirs;
            }
        }
    }
    Ok(matrices)
}
