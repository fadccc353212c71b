pub struct Launch {
    pub request: crate::document::Request,
    pub adjustments: crate::document::Adjustments,
    pub method: crate::watch::Method,
    pub size: Option<crate::interface::Size>,
    pub editor: Option<String>,
}
pub fn run(_: Launch) -> Result<(), crate::diagnostic::Diagnostic> {
    Ok(())
}
