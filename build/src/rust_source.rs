//! Writes the Rust that declares tables and kernels. It expects `hipprim::__private::*` in scope.

use hipprim_config::{MergeSortConfig, Row, ScanByKeyConfig, Shape, Table};

use crate::kernel_set::Kernel;

pub(crate) fn tables(tables: &[Table]) -> String {
    let items: String = tables.iter().map(table).collect();
    format!("pub(crate) static TABLES: [Table; {}] = [\n{items}];\n\n", tables.len())
}

fn table(table: &Table) -> String {
    let timed_on = table
        .timed_on
        .as_ref()
        .map_or("None".to_owned(), |device| format!("Some(Cow::Borrowed({device:?}))"));
    let (sorts, scans) =
        (rows(&table.merge_sort, sort_config), rows(&table.scan_by_key, scan_config));
    format!(
        "Table {{ arch: Cow::Borrowed({:?}), timed_on: {timed_on}, merge_sort: Cow::Borrowed({sorts}), scan_by_key: Cow::Borrowed({scans}) }},\n",
        table.arch
    )
}

fn rows<C>(rows: &[Row<C>], write_config: fn(&C) -> String) -> String {
    let row = |Row { sizes, from_len, on_request, config }: &Row<C>| {
        format!(
            "    Row {{ sizes: {sizes:?}, from_len: {from_len}, on_request: {on_request}, config: {} }},\n",
            write_config(config)
        )
    };
    format!("&[\n{}]", rows.iter().map(row).collect::<String>())
}

fn sort_config(config: &MergeSortConfig) -> String {
    let sort = [config.sort_block_size, config.sort_items_per_thread];
    let merge = [
        config.merge_block_size,
        config.merge_items_per_thread,
        config.runs_per_pass,
        config.stages,
    ];
    let small_blocks = [config.odd_even_block_size, config.partition_block_size];
    format!(
        "MergeSortConfig::from_parts({sort:?}, {merge:?}, {small_blocks:?}, {})",
        config.merge_path_above
    )
}

fn scan_config(config: &ScanByKeyConfig) -> String {
    let ScanByKeyConfig {
        block_size, items_per_thread, load, store, algorithm, size_limit, ..
    } = config;
    format!(
        "ScanByKeyConfig::from_parts([{block_size}, {items_per_thread}], [Transfer::{load:?}, Transfer::{store:?}], BlockScan::{algorithm:?}, {size_limit})"
    )
}

/// A set is a constant, not a static, so that only programs which use it link its kernels.
pub(crate) fn kernel_set(constant: &str, kernels: &[Kernel]) -> String {
    let declarations: String = kernels
        .iter()
        .map(|kernel| format!("    fn {}(launch: *const Launch) -> i32;\n", kernel.symbol))
        .collect();
    let entries: String = kernels.iter().map(entry).collect();
    format!(
        "unsafe extern \"C\" {{\n{declarations}}}\npub(crate) const {constant}: &KernelSet = &KernelSet {{ tables: &TABLES, kernels: &[\n{entries}] }};\n\n"
    )
}

fn entry(kernel: &Kernel) -> String {
    let shape = match kernel.shape {
        Shape::Scan { threads, items, load, store, algorithm } => {
            format!(
                "Scan {{ threads: {threads}, items: {items}, load: Transfer::{load:?}, store: Transfer::{store:?}, algorithm: BlockScan::{algorithm:?} }}"
            )
        }
        other => format!("{other:?}"),
    };
    let archs: Vec<&str> = kernel.archs.iter().map(|arch| arch.name()).collect();
    format!(
        "    Kernel {{ shape: Shape::{shape}, archs: &{archs:?}, launch: {} }},\n",
        kernel.symbol
    )
}
