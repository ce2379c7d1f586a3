-- Works on the open rule file as a user would, and writes what it saw to seen.json.

local function await(what, holds)
  assert(vim.wait(120000, holds, 10), "gave up waiting for " .. what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function ask(method, line, column)
  local position = { line = line, character = column }
  local answers = vim.lsp.buf_request_sync(0, "textDocument/" .. method, {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = position,
    range = { start = position, ["end"] = position },
    context = method == "codeAction" and { diagnostics = {} } or nil,
  }, 120000)
  local client, answer = next(answers)
  return assert(answer.result, method), vim.lsp.get_client_by_id(client).offset_encoding
end

local function work()
  local seen = {}
  await("the error", function() return #errors() == 1 end)
  local mistake = errors()[1]
  seen.marked = vim.fn.getline(mistake.lnum + 1):sub(mistake.col + 1, mistake.end_col)

  local actions, encoding = ask("codeAction", mistake.lnum, 0)
  vim.lsp.util.apply_workspace_edit(actions[1].edit, encoding)
  await("the error to go", function() return #errors() == 0 end)
  seen.hover = ask("hover", 3, 6).contents.value

  vim.fn.append(4, "    relo")
  await("the unsaved error", function() return #errors() == 1 end)
  seen.completion = ask("completion", 4, 8).items[1].label
  vim.cmd("write")

  vim.fn.cursor(4, 7)
  vim.lsp.buf.definition()
  await("the API", function() return vim.fn.expand("%:t") == "combat.nyan" end)
  seen.definition = vim.fn.getline(".")
  seen.hover_in_api = ask("hover", vim.fn.line(".") - 1, 6).contents.value
  vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
end

local succeeded, cause = pcall(work)
if not succeeded then
  io.stderr:write(tostring(cause))
end
vim.cmd(succeeded and "qall!" or "cquit")
