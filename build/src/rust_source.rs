//! Writes the Rust that declares tables and kernels. It expects `hipprim::__private::*` in scope.

use hipprim_config::arch::Backend;
use hipprim_config::table::{Section, Table};

use crate::code_objects::CodeObject;
use crate::kernel_set::{Kernel, KernelSet};

pub(crate) fn tables(tables: &[Table]) -> String {
    let items: String = tables.iter().map(table).collect();
    format!("pub(crate) static TABLES: [Table; {}] = [\n{items}];\n\n", tables.len())
}

fn table(table: &Table) -> String {
    let timed_on = table
        .timed_on
        .as_ref()
        .map_or("None".to_owned(), |device| format!("Some(Cow::Borrowed({device:?}))"));
    let sections: String = table.sections.iter().map(section).collect();
    format!(
        "Table {{ arch: Cow::Borrowed({:?}), timed_on: {timed_on}, sections: Cow::Borrowed(&[\n{sections}]) }},\n",
        table.arch
    )
}

fn section(Section { name, rows }: &Section) -> String {
    let rows: String = rows.iter().map(|row| format!("    {row:?},\n")).collect();
    format!("Section {{ name: {name:?}, rows: Cow::Borrowed(&[\n{rows}]) }},\n")
}

/// Like a set, a group's list is a constant, not a static, so that only programs which use it link it.
pub(crate) fn code_objects(group: &str, objects: &[CodeObject]) -> String {
    let (symbols, entries): (String, String) = objects
        .iter()
        .map(|CodeObject { symbol, target, .. }| {
            (
                format!("    static {symbol}: u8;\n"),
                format!("    CodeObject {{ target: {target:?}, elf: &raw const {symbol} }},\n"),
            )
        })
        .unzip();
    let constant = group.to_uppercase();
    format!(
        "unsafe extern \"C\" {{\n{symbols}}}\nconst {constant}: &[CodeObject] = &[\n{entries}];\n\n"
    )
}

/// The kernels of one set, on all back ends.
#[derive(Default)]
pub(crate) struct Declarations {
    launchers: String,
    entries: String,
}

impl Declarations {
    pub(crate) fn add(&mut self, kernel: &Kernel, group: &str) {
        let Kernel { symbol, name, instance, archs, .. } = kernel;
        let code = match archs[0].backend() {
            Backend::Rocm => format!("Some((c{name:?}, {}))", group.to_uppercase()),
            _ => "None".to_owned(),
        };
        let (shape, archs) = (instance.shape, Vec::from_iter(archs.iter().map(|arch| arch.name())));
        self.launchers += &format!("    fn {symbol}(launch: *const Launch) -> i32;\n");
        self.entries += &format!(
            "    Kernel {{ shape: {shape:?}, archs: &{archs:?}, launch: {symbol}, code: {code} }},\n"
        );
    }

    /// A set is a constant, not a static, so that only programs which use it link its kernels.
    pub(crate) fn of_set(&self, KernelSet { constant, fallible_name, .. }: &KernelSet) -> String {
        let Self { launchers, entries } = self;
        format!(
            "unsafe extern \"C\" {{\n{launchers}}}\npub(crate) const {constant}: &KernelSet = &KernelSet {{ fallible_name: {fallible_name:?}, tables: &TABLES, kernels: &[\n{entries}] }};\n\n"
        )
    }
}
