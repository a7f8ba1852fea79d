mod generate;

use std::path::Path;
use std::{env, fs};

use hipprim_build::Functors;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=HIPPRIM_EXPRESSIONS_SEED");
    let seed = env::var("HIPPRIM_EXPRESSIONS_SEED").map_or(Ok(1), |seed| seed.parse())?;
    let generated = Path::new(&env::var("OUT_DIR")?).join("generated.rs");
    fs::write(&generated, generate::module(seed))?;
    Functors::from_rust(generated).compile()?;
    Ok(Functors::from_rust("src/features.rs").compile()?)
}
