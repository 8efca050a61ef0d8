(config_file (body (block . (identifier) @_word (string_lit) @name (block_start) @body) @definition.resource
  (#eq? @_word "resource")))
(config_file (body (block (string_lit) @name (block_start) @body) @definition.block))
(config_file (body (attribute . (identifier) @name) @definition.variable))
(block . (identifier) @_word (body (attribute . (identifier) @name) @definition.variable) (#eq? @_word "locals"))
