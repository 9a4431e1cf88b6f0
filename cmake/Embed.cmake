# Appends to `embedded` a string called NAME, which holds the text.
function(embed_text storage name text)
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  set(embedded "${embedded}${storage} char ${name}[] = {${bytes}0};\n" PARENT_SCOPE)
endfunction()
