-- Run with `nvim -l`, in the project, after the documented set-up. Prints what Neovim was told.
vim.cmd.edit("main.py")
local buffer = vim.api.nvim_get_current_buf()
local client
assert(vim.wait(60000, function()
  client = vim.lsp.get_clients({ bufnr = buffer, name = "codecairn" })[1]
  return client ~= nil
end), "the server did not attach")

local function ask(method, params)
  local reply = assert(client:request_sync(method, params, 60000, buffer))
  return assert(reply.result, vim.inspect(reply.err))
end

-- Neovim's own conversion of a range into a place, and the text that it finds there.
local function shown(uri, range)
  local item = vim.lsp.util.locations_to_items({ { uri = uri, range = range } }, client.offset_encoding)[1]
  return ("%s:%d:%s"):format(vim.fs.basename(item.filename), item.lnum, item.text:sub(item.col, item.end_col - 1))
end

vim.api.nvim_buf_set_lines(buffer, -1, -1, false, { '    return "🎉 未保存", 税率(2)' })
vim.api.nvim_win_set_cursor(0, { 4, vim.fn.getline(4):find("税率") - 1 })
local cursor = vim.lsp.util.make_position_params(0, client.offset_encoding)
local seen = { encoding = client.offset_encoding, references = {}, calls = {} }

local hover = ask("textDocument/hover", cursor)
seen.hover, seen.hovered = hover.contents.value, shown(cursor.textDocument.uri, hover.range)

local asked = vim.tbl_extend("force", cursor, { context = { includeDeclaration = true } })
for _, location in ipairs(ask("textDocument/references", asked)) do
  table.insert(seen.references, shown(location.uri, location.range))
end

local item = ask("textDocument/prepareCallHierarchy", cursor)[1]
for _, call in ipairs(ask("callHierarchy/incomingCalls", { item = item })) do
  for _, range in ipairs(call.fromRanges) do
    table.insert(seen.calls, call.from.name .. " " .. shown(call.from.uri, range))
  end
end

vim.cmd.split("tax.py")
vim.api.nvim_buf_set_lines(0, 0, 1, false, { "def 税率(amount, region):" })
assert(vim.wait(60000, function() return #vim.diagnostic.get(buffer) == 2 end), "no diagnostics")
seen.broken = vim.tbl_map(function(problem)
  return vim.api.nvim_buf_get_text(buffer, problem.lnum, problem.col, problem.lnum, problem.end_col, {})[1]
end, vim.diagnostic.get(buffer))

io.stdout:write(vim.json.encode(seen))
