//! Writes the Rust that declares tables and kernels. It expects `hipprim::__private::*` in scope.

use hipprim_config::table::{Section, Table};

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

/// A set is a constant, not a static, so that only programs which use it link its kernels.
pub(crate) fn kernel_set(set: &KernelSet, kernels: &[Kernel]) -> String {
    let KernelSet { constant, fallible_name, .. } = set;
    let declarations: String = kernels
        .iter()
        .map(|kernel| format!("    fn {}(launch: *const Launch) -> i32;\n", kernel.symbol))
        .collect();
    let entries: String = kernels.iter().map(entry).collect();
    format!(
        "unsafe extern \"C\" {{\n{declarations}}}\npub(crate) const {constant}: &KernelSet = &KernelSet {{ fallible_name: {fallible_name:?}, tables: &TABLES, kernels: &[\n{entries}] }};\n\n"
    )
}

fn entry(Kernel { symbol, instance, archs, .. }: &Kernel) -> String {
    let archs: Vec<&str> = archs.iter().map(|arch| arch.name()).collect();
    format!("    Kernel {{ shape: {:?}, archs: &{archs:?}, launch: {symbol} }},\n", instance.shape)
}
