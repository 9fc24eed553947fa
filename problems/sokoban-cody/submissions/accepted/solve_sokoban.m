function moves = solve_sokoban(map)
  % Dijkstra's search over single steps. All the positions of one cost are expanded at once.
  % A position is a row: the player's square, then the boxes' squares in order.
  offsets = [-rows(map), -1, rows(map), 1];
  open = map(:) ~= 1;
  goals = find(map == 3 | map == 5 | map == 7)';
  live = live_squares(open, goals, offsets);
  start = [find(map == 4 | map == 7), find(map == 2 | map == 5)'];
  width = numel(start);
  weights = numel(map) .^ (0:width - 1)';

  % Candidates for this cost and the next two. Two more columns hold the parent and the step.
  none = zeros(0, width + 2);
  waiting = {[start, 0, 0], none, none};
  keys = [];
  history = zeros(0, 2);
  while true
    [layer_keys, first] = unique(waiting{1}(:, 1:width) * weights);
    is_new = ~ismember(layer_keys, keys);
    layer = waiting{1}(first(is_new), :);
    numbers = rows(history) + (1:rows(layer))';
    keys = sort([keys; layer_keys(is_new)]);
    history = [history; layer(:, end - 1:end)];
    boxes = layer(:, 2:width);

    solved = numbers(all(boxes == goals, 2));
    if ~isempty(solved)
      moves = steps_to(solved(1), history);
      return
    end
    for offset = offsets
      player = layer(:, 1) + offset;
      hit = boxes == player;
      pushes = any(hit, 2);
      next = [player, sort(boxes + offset * hit, 2), numbers, offset * ones(size(player))];
      can_push = pushes & live(player + offset) & ~any(boxes == player + offset, 2);
      waiting{2} = [waiting{2}; next(open(player) & ~pushes, :)];
      waiting{3} = [waiting{3}; next(can_push, :)];
    end
    waiting = {waiting{2}, waiting{3}, none};
  end
end

function live = live_squares(open, goals, offsets)
  % The squares from which a lone box can be pushed to a goal.
  live = false(size(open));
  live(goals) = true;
  count = 0;
  while nnz(live) > count
    count = nnz(live);
    for offset = offsets
      live = live | (open & circshift(live, offset) & circshift(open, -offset));
    end
  end
end

function moves = steps_to(number, history)
  moves = [];
  while number > 1
    moves = [history(number, 2), moves];
    number = history(number, 1);
  end
end
