//! Finds HIP's runtime library, and loads it.

use std::error::Error as _;
use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fmt, ptr};

use hipprim_config::install::{HIP_LIBRARY, library_in, library_under};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

use super::abi::hipprim_runtime;
use crate::error::{Error, Result};

unsafe extern "C" {
    fn hipprim_rocm_runtime(
        runtime: *mut hipprim_runtime,
        library: *const c_void,
        find: unsafe extern "C" fn(*const c_void, *const c_char) -> *mut c_void,
    ) -> *const c_char;
}

/// HIP's calls, and the file that has them. The library is never unloaded.
pub(super) fn load() -> Result<(hipprim_runtime, &'static str)> {
    unsafe extern "C" fn find(library: *const c_void, name: *const c_char) -> *mut c_void {
        // SAFETY: these are the library below and a literal, and only the symbol's address is taken.
        let symbol =
            unsafe { (*library.cast::<Library>()).get::<*mut c_void>(CStr::from_ptr(name)) };
        symbol.map_or(ptr::null_mut(), |symbol| symbol.into_raw())
    }

    let library: &Library = Box::leak(Box::new(open_first()?));
    let file = loaded_file().unwrap_or_default().display().to_string();
    let mut runtime = MaybeUninit::uninit();
    // SAFETY: `hip/runtime.hip` writes the whole struct, and returns null or a literal. No call runs
    // meanwhile, as one thread at a time gets here, and none once a device has been opened.
    unsafe {
        match hipprim_rocm_runtime(runtime.as_mut_ptr(), ptr::from_ref(library).cast(), find)
            .as_ref()
        {
            None => Ok((runtime.assume_init(), file.leak())),
            Some(missing) => Err(Error::BadRuntime {
                file,
                problem: format!("it has no {}", CStr::from_ptr(missing).to_string_lossy()),
            }),
        }
    }
}

/// Somewhere that the library may be.
enum Place {
    /// The program's own pointers and streams work only with the runtime that it has loaded.
    Process,
    Folder(&'static str, PathBuf),
    Install(&'static str, PathBuf),
    /// The loader's own search, which would also try these relative folders of `LD_LIBRARY_PATH`.
    Loader(Vec<PathBuf>),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Process => f.write_str("the libraries already loaded"),
            Self::Folder(origin, path) | Self::Install(origin, path) => {
                write!(f, "{}{origin}", path.display())
            }
            Self::Loader(_) => f.write_str("the loader's own folders"),
        }
    }
}

/// In the order of the search. A relative path is left out, as it would depend on the current folder.
fn places() -> Vec<Place> {
    // SAFETY: it only reads what the kernel told the process.
    let is_privileged = unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty() && !is_privileged);
    // The loader goes by name and then by folder, so any newer version elsewhere would beat these.
    let (absolute, relative): (Vec<_>, Vec<_>) = variable("LD_LIBRARY_PATH")
        .iter()
        .flat_map(|list| list.as_bytes().split(|byte| b":;".contains(byte)))
        .map(|folder| PathBuf::from(OsStr::from_bytes(folder)))
        .partition(|folder| folder.is_absolute());
    let rocm_path = variable("ROCM_PATH").map(PathBuf::from).filter(|root| root.is_absolute());

    let mut places = vec![Place::Process];
    places.extend(absolute.into_iter().map(|own| Place::Folder(" (LD_LIBRARY_PATH)", own)));
    places.push(Place::Loader(relative));
    places.extend(rocm_path.map(|root| Place::Install(" (ROCM_PATH)", root)));
    places.push(Place::Install("", "/opt/rocm".into()));
    let built_with = option_env!("HIPPRIM_HIP_FOLDER");
    places.extend(built_with.map(|own| Place::Folder(" (the compiler's)", own.into())));
    places
}

/// A file that is there but does not load is an error: taking some other runtime would surprise.
fn open_first() -> Result<Library> {
    let places = places();
    for place in &places {
        let file = match place {
            Place::Process => loaded_file(),
            // It looks for the libraries that it needs beside the path that it was loaded by.
            Place::Folder(_, folder) => {
                library_in(folder, HIP_LIBRARY).and_then(|file| file.canonicalize().ok())
            }
            Place::Install(_, root) => library_under(root, HIP_LIBRARY),
            Place::Loader(relative) => match open_by_name(relative)? {
                Some(library) => return Ok(library),
                None => None,
            },
        };
        if let Some(file) = file {
            return open(&file);
        }
    }
    let searched = Vec::from_iter(places.iter().map(Place::to_string)).join(", ");
    Err(Error::NoRuntime { searched })
}

/// The loader is not asked for a name that it would find in one of the `relative` folders.
fn open_by_name(relative: &[PathBuf]) -> Result<Option<Library>> {
    for version in [".7", ".6", ".5", ""] {
        let name = format!("{HIP_LIBRARY}{version}");
        if relative.iter().any(|folder| folder.join(&name).exists()) {
            continue;
        }
        match open(Path::new(&name)) {
            // The loader's message starts with the name, not a path, only if it has found no file.
            Err(Error::BadRuntime { problem, .. }) if problem.starts_with(&name) => {}
            opened => return opened.map(Some),
        }
    }
    Ok(None)
}

fn open(file: &Path) -> Result<Library> {
    // SAFETY: this is the runtime that the program would otherwise have run when it started.
    unsafe { Library::open(Some(file), RTLD_NOW | RTLD_GLOBAL) }.map_err(|error| {
        Error::BadRuntime {
            file: file.display().to_string(),
            problem: error.source().map_or(error.to_string(), ToString::to_string),
        }
    })
}

/// Python's wheels may add a hash to the library's name.
fn loaded_file() -> Option<PathBuf> {
    unsafe extern "C" fn visit(
        info: *mut libc::dl_phdr_info,
        _: usize,
        found: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader gives each object's path, and `found` is the local below.
        let (path, found) =
            unsafe { (CStr::from_ptr((*info).dlpi_name), &mut *found.cast::<Option<PathBuf>>()) };
        let path = Path::new(OsStr::from_bytes(path.to_bytes()));
        let is_hip =
            path.file_name().is_some_and(|name| name.as_bytes().starts_with(b"libamdhip64"));
        *found = is_hip.then(|| path.to_owned());
        is_hip.into()
    }
    let mut found: Option<PathBuf> = None;
    // SAFETY: `visit` takes this pointer so, and stops the walk at the first match.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) };
    found
}
