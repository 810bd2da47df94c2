mod exact;
mod generate;
mod referee;
mod search;
