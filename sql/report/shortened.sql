-- A text cut to `longest` characters, with a mark that says how many were left out.
create macro shortened(text, longest) as if(
    length(text) > longest + 20,
    left(text, longest) || ' [… ' || (length(text) - longest) || ' more characters]',
    text
)
