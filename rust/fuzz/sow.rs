//! `sow FOLDER FILE...` fills a folder with first inputs for the engine's targets: each warrior
//! against the next, in each of three core sizes that both assemble for.

use std::path::PathBuf;
use std::{env, fs, io};

use corewars_fuzz::case;
use corewars_redcode::{Settings, assemble, decode};

fn main() -> io::Result<()> {
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let folder = paths.next().expect("usage: sow FOLDER FILE...");
    let sources = paths.map(fs::read).collect::<io::Result<Vec<_>>>()?;
    fs::create_dir_all(&folder)?;
    for core_size in [80, 800, 8000] {
        let settings = Settings { core_size: core_size.into(), ..Settings::default() };
        let programs = sources.iter().flat_map(|source| assemble(&decode(source), &settings));
        for (index, pair) in programs.collect::<Vec<_>>().windows(2).enumerate() {
            fs::write(folder.join(format!("{core_size}-{index}")), case::write(pair, core_size))?;
        }
    }
    Ok(())
}
