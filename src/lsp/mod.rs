pub fn serve() -> anyhow::Result<()> { anyhow::bail!("") }
