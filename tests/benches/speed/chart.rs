//! Draws the times: a panel for each shape, a bar for each reader.

use anyhow::Result;
use plotters::prelude::*;
use std::path::Path;

pub fn draw_chart(path: &Path, names: &[&str], groups: &[(&str, Vec<f64>)]) -> Result<()> {
    std::fs::create_dir_all(path.with_file_name(""))?;
    let canvas = SVGBackend::new(path, (860, 690)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let canvas = canvas.titled(
        "From a file: CPU time relative to unchecked C++ (shorter is faster)",
        ("sans-serif", 22),
    )?;
    let font = ("sans-serif", 16).into_font();
    for (panel, (shape, times)) in
        canvas.margin(10, 0, 15, 0).split_evenly((4, 2)).iter().zip(groups)
    {
        let slowest = times.iter().copied().fold(0.0, f64::max);
        panel.draw(&Text::new(*shape, (0, 4), font.clone().style(FontStyle::Bold)))?;
        for ((name, time), top) in names.iter().zip(times).zip((28..).step_by(24)) {
            let right = 115 + (time / slowest * 240.0) as i32;
            let colour = match *name {
                "scanner" => RGBColor(20, 100, 200),
                "tuned input!" | "small input!" => RGBColor(130, 175, 230),
                _ => RGBColor(170, 170, 170),
            };
            panel.draw(&Text::new(*name, (0, top + 4), font.clone()))?;
            panel.draw(&Rectangle::new([(115, top), (right, top + 18)], colour.filled()))?;
            panel.draw(&Text::new(
                format!("{:.2}", time / times[0]),
                (right + 6, top + 4),
                font.clone(),
            ))?;
        }
    }
    Ok(canvas.present()?)
}
