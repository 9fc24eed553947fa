//! CSV that every spreadsheet opens rightly.

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn spreadsheet(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut builder = csv::WriterBuilder::new();
    // LibreOffice also splits at semicolons, unless they are in quotes.
    builder.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::NonNumeric);
    let mut writer = builder.from_writer(BYTE_ORDER_MARK.as_bytes().to_vec());
    for row in rows {
        writer.write_record(row).expect("all rows are equally long, and memory takes any write");
    }
    let bytes = writer.into_inner().expect("memory takes any write");
    String::from_utf8(bytes).expect("the cells are text")
}
